create table spec_revisions (
    cluster_uid uuid not null references clusters on delete cascade,
    generation bigint not null,
    spec text not null,
    changed_by text not null,
    changed_at timestamptz not null default now(),
    primary key (cluster_uid, generation)
);
insert into spec_revisions (cluster_uid, generation, spec, changed_by)
select uid, generation, spec, 'migration' from clusters;

-- The clusters that are taking an upgrade from their channel, or that failed to.
create table channel_upgrades (
    cluster_uid uuid primary key references clusters on delete cascade,
    job_id uuid not null,
    version text not null,
    failed boolean not null default false
);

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
    end as phase
from clusters c
join observations o on o.cluster_uid = c.uid
left join jobs j on j.id = c.latest_job;
