-- All that this migration changes, at once: a lock taken later would deadlock with a running replica.
lock table projects, observations, clusters, spec_revisions;

create table templates (
    project text collate "C" not null references projects,
    name text collate "C" not null,
    latest integer not null,
    primary key (project, name)
);

create table template_revisions (
    project text collate "C" not null,
    name text collate "C" not null,
    revision integer not null,
    spec text not null,
    changes text not null,
    created_by text not null,
    created_at timestamptz not null default now(),
    format integer not null default 1,
    primary key (project, name, revision),
    foreign key (project, name) references templates on delete cascade
);
create trigger guard_format before insert or delete or update on template_revisions
    for each row execute function guard_format();

-- With a template, `spec` is the merged one, and `inheritance` holds it as it was written.
alter table clusters
    add column template text collate "C",
    add column template_revision integer,
    add column inheritance text,
    add foreign key (project, template, template_revision) references template_revisions;
create index on clusters (project, template, template_revision) where template is not null;
alter table spec_revisions add column inheritance text;

create table rollouts (
    id uuid primary key,
    project text collate "C" not null references projects on delete cascade,
    name text collate "C" not null,
    spec text not null,
    template text collate "C",
    state text not null,
    stage integer not null,
    -- Rises with each write to it or to its clusters. A writer names the one that it read.
    version bigint not null,
    notes text not null,
    -- When a worker should take a turn at it.
    wake_at timestamptz default now(),
    created_by text not null,
    created_at timestamptz not null default clock_timestamp(),
    format integer not null default 1,
    unique (project, name)
);
create index on rollouts (wake_at) where wake_at is not null;
create trigger guard_format before insert or delete or update of version on rollouts
    for each row execute function guard_format();

-- They outlive their cluster.
create table rollout_clusters (
    rollout_id uuid not null references rollouts on delete cascade,
    cluster_uid uuid not null,
    cluster text collate "C" not null,
    stage integer not null,
    state text not null,
    job_id uuid,
    target text not null,
    -- The cluster's spec before the rollout changed it.
    earlier text,
    primary key (rollout_id, cluster_uid)
);
create index on rollout_clusters (rollout_id, cluster);
create index on rollout_clusters (rollout_id, state);
create index on rollout_clusters (cluster_uid);

-- What questions about the fleet ask of a cluster's health.
alter table observations
    add column version text collate "C",
    add column end_of_life date,
    add column certificates_expire_at timestamptz,
    add column last_backup_at timestamptz;
update observations set (version, end_of_life, certificates_expire_at, last_backup_at) = (
    select h->>'version', (h->>'endOfLife')::date, (h->>'certificatesExpireAt')::timestamptz, (h->>'lastBackupAt')::timestamptz
    -- `json` cannot give out any part of a document that holds a NUL.
    from (select replace(health, '\u0000', '\u0020')::json as h) parsed);
create index on observations (version);
create index on observations (end_of_life);
create index on observations (certificates_expire_at);
create index on observations (last_backup_at);
create index on observations (drift_state);

create or replace view cluster_status as
select c.project, c.name, c.uid, c.labels, c.spec, c.generation, c.revision, c.observed_generation, c.latest_job,
    c.created_at, o.observed_at, o.drift, o.drift_state, o.health,
    case
        when j.kind = 'delete' and j.finished_at is null then 'deleting'
        when c.paused then 'paused'
        when j.kind = 'restore' and j.finished_at is null then 'restoring'
        when j.kind = 'reconcile' and j.finished_at is null then
            case when c.observed_generation = 0 then 'creating' else 'updating' end
        when j.kind = 'delete' or (j.kind in ('reconcile', 'restore') and j.state = 'failed')
            or c.observed_generation < c.generation then 'failed'
        when o.ready then 'ready'
        else 'degraded'
    end as phase,
    c.inheritance, c.template, c.template_revision, o.version, o.end_of_life, o.certificates_expire_at, o.last_backup_at
from clusters c
join observations o on o.cluster_uid = c.uid
left join jobs j on j.id = c.latest_job;
