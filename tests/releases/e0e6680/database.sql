--
-- PostgreSQL database dump
--

\restrict oKMjbCa5asNM3hdaShifLxomF5As53MRFCUNJLcdIc5pol1EW6Z32DFAOEhHVjd

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: graphile_worker; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA graphile_worker;


--
-- Name: job_spec; Type: TYPE; Schema: graphile_worker; Owner: -
--

CREATE TYPE graphile_worker.job_spec AS (
	identifier text,
	payload json,
	queue_name text,
	run_at timestamp with time zone,
	max_attempts smallint,
	job_key text,
	priority smallint,
	flags text[]
);


--
-- Name: _private_return_jobs(text, bigint[], bigint, text, boolean); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker._private_return_jobs(worker_id text, job_ids bigint[], recovery_delay_ms bigint DEFAULT NULL::bigint, recovery_error text DEFAULT NULL::text, update_recovery_metadata boolean DEFAULT false) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM 1 FROM graphile_worker._private_jobs AS jobs
    WHERE jobs.id = ANY(job_ids) AND jobs.locked_by = worker_id
    ORDER BY jobs.id
    FOR UPDATE;

    WITH returned AS (
        UPDATE graphile_worker._private_jobs AS jobs
        SET
            attempts = CASE WHEN EXISTS (
                SELECT 1 FROM graphile_worker._private_job_retirements AS retired
                WHERE retired.id = jobs.id
            ) THEN jobs.attempts ELSE GREATEST(0, jobs.attempts - 1) END,
            locked_by = NULL,
            locked_at = NULL,
            run_at = CASE WHEN update_recovery_metadata AND recovery_delay_ms IS NOT NULL
                THEN GREATEST(jobs.run_at, now() + recovery_delay_ms * interval '1 millisecond')
                ELSE jobs.run_at END,
            last_error = CASE WHEN update_recovery_metadata
                THEN COALESCE(recovery_error, jobs.last_error) ELSE jobs.last_error END,
            updated_at = CASE WHEN update_recovery_metadata THEN now() ELSE jobs.updated_at END
        WHERE jobs.id = ANY(job_ids) AND jobs.locked_by = worker_id
        RETURNING jobs.job_queue_id
    )
    UPDATE graphile_worker._private_job_queues AS queues
    SET locked_by = NULL, locked_at = NULL
    FROM returned
    WHERE queues.id = returned.job_queue_id AND queues.locked_by = worker_id;
END;
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _private_jobs; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_jobs (
    id bigint NOT NULL,
    job_queue_id integer,
    task_id integer NOT NULL,
    payload json DEFAULT '{}'::json NOT NULL,
    priority smallint DEFAULT 0 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    last_error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    key text,
    locked_at timestamp with time zone,
    locked_by text,
    revision integer DEFAULT 0 NOT NULL,
    flags jsonb,
    is_available boolean GENERATED ALWAYS AS (((locked_at IS NULL) AND (attempts < max_attempts))) STORED NOT NULL,
    CONSTRAINT jobs_key_check CHECK (((length(key) > 0) AND (length(key) <= 512))),
    CONSTRAINT jobs_max_attempts_check CHECK ((max_attempts >= 1))
);


--
-- Name: add_job(text, json, text, timestamp with time zone, integer, text, integer, text[], text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.add_job(identifier text, payload json DEFAULT NULL::json, queue_name text DEFAULT NULL::text, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, max_attempts integer DEFAULT NULL::integer, job_key text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, flags text[] DEFAULT NULL::text[], job_key_mode text DEFAULT 'replace'::text) RETURNS graphile_worker._private_jobs
    LANGUAGE plpgsql
    AS $$
declare
    v_job graphile_worker._private_jobs;
begin
    if (job_key is null or job_key_mode is null or job_key_mode in ('replace', 'preserve_run_at')) then
        select * into v_job
        from graphile_worker.add_jobs(
            ARRAY[(
                identifier,
                payload,
                queue_name,
                run_at,
                max_attempts::smallint,
                job_key,
                priority::smallint,
                flags
            )::graphile_worker.job_spec],
            (job_key_mode = 'preserve_run_at')
        )
        limit 1;

        if v_job.id is null then
            raise exception 'Unable to schedule job for key "%"', coalesce(job_key, '<null>') using errcode = 'GWNOR';
        end if;

        return v_job;
    elsif job_key_mode = 'unsafe_dedupe' then
        insert into graphile_worker._private_tasks as tasks (identifier)
        select add_job.identifier
        where not exists (
            select 1 from graphile_worker._private_tasks as existing
            where existing.identifier = add_job.identifier
        )
        on conflict do nothing;

        if queue_name is not null then
            insert into graphile_worker._private_job_queues as job_queues (queue_name)
            select add_job.queue_name
            where not exists (
                select 1 from graphile_worker._private_job_queues as existing
                where existing.queue_name = add_job.queue_name
            )
            on conflict do nothing;
        end if;

        insert into graphile_worker._private_jobs as jobs (
            job_queue_id,
            task_id,
            payload,
            run_at,
            max_attempts,
            key,
            priority,
            flags
        )
        select
            job_queues.id,
            tasks.id,
            coalesce(payload, '{}'::json),
            coalesce(run_at, now()),
            coalesce(max_attempts::smallint, 25::smallint),
            job_key,
            coalesce(priority::smallint, 0::smallint),
            (
                select jsonb_object_agg(flag, true)
                from unnest(flags) as item(flag)
            )
        from graphile_worker._private_tasks as tasks
        left join graphile_worker._private_job_queues as job_queues
        on job_queues.queue_name = add_job.queue_name
        where tasks.identifier = add_job.identifier
        on conflict (key)
        do update set
            revision = jobs.revision + 1,
            updated_at = now()
        returning *
        into v_job;

        if v_job.revision = 0 then
            perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":1}');
        end if;

        return v_job;
    else
        raise exception 'Invalid job_key_mode value, expected ''replace'', ''preserve_run_at'' or ''unsafe_dedupe''.' using errcode = 'GWBKM';
    end if;
end;
$$;


--
-- Name: add_jobs(graphile_worker.job_spec[], boolean); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.add_jobs(specs graphile_worker.job_spec[], job_key_preserve_run_at boolean DEFAULT false) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE plpgsql
    AS $$
declare
    locked_key text;
begin
    for locked_key in
        select distinct spec.job_key
        from unnest(specs) spec
        where spec.job_key is not null
        order by spec.job_key
    loop
        perform pg_advisory_xact_lock(hashtext(locked_key));
    end loop;

    perform 1
    from graphile_worker._private_jobs as jobs
    where jobs.key = any(
        array(
            select distinct spec.job_key
            from unnest(specs) spec
            where spec.job_key is not null
        )
    )
    for update;

    insert into graphile_worker._private_tasks as tasks (identifier)
    select distinct spec.identifier
    from unnest(specs) spec
    where not exists (
        select 1 from graphile_worker._private_tasks as existing
        where existing.identifier = spec.identifier
    )
    on conflict do nothing;

    insert into graphile_worker._private_job_queues as job_queues (queue_name)
    select distinct spec.queue_name
    from unnest(specs) spec
    where spec.queue_name is not null
    and not exists (
        select 1 from graphile_worker._private_job_queues as existing
        where existing.queue_name = spec.queue_name
    )
    on conflict do nothing;

    with retired as (
        update graphile_worker._private_jobs as jobs
        set
            key = null,
            attempts = jobs.max_attempts,
            updated_at = now()
        from unnest(specs) spec
        where spec.job_key is not null
        and jobs.key = spec.job_key
        and is_available is not true
        returning jobs.id
    )
    insert into graphile_worker._private_job_retirements(id)
    select id from retired
    on conflict do nothing;

    perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":' || array_length(specs, 1)::text || '}');

    return query insert into graphile_worker._private_jobs as jobs (
        job_queue_id,
        task_id,
        payload,
        run_at,
        max_attempts,
        key,
        priority,
        flags
    )
        select
            job_queues.id,
            tasks.id,
            coalesce(spec.payload, '{}'::json),
            coalesce(spec.run_at, now()),
            coalesce(spec.max_attempts, 25),
            spec.job_key,
            coalesce(spec.priority, 0),
            (
                select jsonb_object_agg(flag, true)
                from unnest(spec.flags) as item(flag)
            )
        from unnest(specs) spec
        inner join graphile_worker._private_tasks as tasks
        on tasks.identifier = spec.identifier
        left join graphile_worker._private_job_queues as job_queues
        on job_queues.queue_name = spec.queue_name
    on conflict (key) do update set
        job_queue_id = excluded.job_queue_id,
        task_id = excluded.task_id,
        payload =
            case
            when json_typeof(jobs.payload) = 'array' and json_typeof(excluded.payload) = 'array' then
                (jobs.payload::jsonb || excluded.payload::jsonb)::json
            else
                excluded.payload
            end,
        max_attempts = excluded.max_attempts,
        run_at = (case
            when job_key_preserve_run_at is true and jobs.attempts = 0 then jobs.run_at
            else excluded.run_at
        end),
        priority = excluded.priority,
        revision = jobs.revision + 1,
        flags = excluded.flags,
        attempts = 0,
        last_error = null,
        updated_at = now()
    where jobs.locked_at is null
    returning *;
end;
$$;


--
-- Name: complete_jobs(bigint[]); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.complete_jobs(job_ids bigint[]) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE sql
    AS $$
    delete from graphile_worker._private_jobs as jobs
        where id = any(job_ids)
        and (
            locked_at is null
        or
            locked_at < now() - interval '4 hours'
        )
        returning *;
$$;


--
-- Name: delete_stale_workers(text[]); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.delete_stale_workers(worker_ids text[]) RETURNS void
    LANGUAGE sql
    AS $$
    DELETE FROM graphile_worker._private_workers AS workers
    WHERE workers.id = ANY(worker_ids);
$$;


--
-- Name: force_unlock_workers(text[]); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.force_unlock_workers(worker_ids text[]) RETURNS void
    LANGUAGE sql
    AS $$
        update graphile_worker._private_jobs as jobs
        set locked_at = null, locked_by = null
        where locked_by = any(worker_ids);
        update graphile_worker._private_job_queues as job_queues
        set locked_at = null, locked_by = null
        where locked_by = any(worker_ids);
$$;


--
-- Name: list_orphan_locked_workers(interval); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.list_orphan_locked_workers(stale_threshold interval) RETURNS TABLE(worker_id text)
    LANGUAGE sql
    AS $$
    SELECT DISTINCT locks.locked_by AS worker_id
    FROM (
        SELECT jobs.locked_by, jobs.locked_at
        FROM graphile_worker._private_jobs AS jobs
        WHERE jobs.locked_by IS NOT NULL
        UNION ALL
        SELECT job_queues.locked_by, job_queues.locked_at
        FROM graphile_worker._private_job_queues AS job_queues
        WHERE job_queues.locked_by IS NOT NULL
    ) AS locks
    WHERE locks.locked_at < now() - stale_threshold
    AND NOT EXISTS (
        SELECT 1
        FROM graphile_worker._private_workers AS workers
        WHERE workers.id = locks.locked_by
    );
$$;


--
-- Name: list_stale_workers(interval); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.list_stale_workers(stale_threshold interval) RETURNS TABLE(worker_id text)
    LANGUAGE sql
    AS $$
    SELECT workers.id AS worker_id
    FROM graphile_worker._private_workers AS workers
    WHERE workers.last_heartbeat_at < now() - stale_threshold;
$$;


--
-- Name: permanently_fail_jobs(bigint[], text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.permanently_fail_jobs(job_ids bigint[], error_message text DEFAULT NULL::text) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE sql
    AS $$
    WITH retired AS (
    UPDATE graphile_worker._private_jobs AS jobs
    SET
        last_error = COALESCE(error_message, 'Manually marked as failed'),
        attempts = max_attempts,
        updated_at = now()
    WHERE id = ANY(job_ids)
    AND (
        locked_at IS NULL
    OR
        locked_at < NOW() - interval '4 hours'
    )
    RETURNING *
    ), marked AS (
        INSERT INTO graphile_worker._private_job_retirements(id)
        SELECT id FROM retired
        ON CONFLICT DO NOTHING
    )
    SELECT * FROM retired;
$$;


--
-- Name: recover_dead_worker_jobs(text[], interval); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.recover_dead_worker_jobs(worker_ids text[], recovery_delay interval DEFAULT '00:00:00'::interval) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    recovered_count integer := 0;
BEGIN
    -- Take row locks before the statement that reads retirement markers.
    PERFORM 1 FROM graphile_worker._private_jobs AS jobs
    WHERE jobs.locked_by = ANY(worker_ids)
    ORDER BY jobs.id
    FOR UPDATE;

    WITH j AS (
        UPDATE graphile_worker._private_jobs AS jobs
        SET
            attempts = CASE WHEN EXISTS (
                SELECT 1 FROM graphile_worker._private_job_retirements AS retired
                WHERE retired.id = jobs.id
            ) THEN jobs.attempts
                ELSE GREATEST(0, jobs.attempts - 1) END,
            locked_by = NULL,
            locked_at = NULL,
            run_at = GREATEST(jobs.run_at, now() + recovery_delay),
            last_error = 'Job recovered after worker interruption',
            updated_at = now()
        WHERE jobs.locked_by = ANY(worker_ids)
        RETURNING jobs.job_queue_id
    )
    SELECT COUNT(*) INTO recovered_count FROM j;

    UPDATE graphile_worker._private_job_queues AS job_queues
    SET locked_by = NULL, locked_at = NULL
    WHERE job_queues.locked_by = ANY(worker_ids);

    RETURN recovered_count;
END;
$$;


--
-- Name: remove_job(text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.remove_job(job_key text) RETURNS graphile_worker._private_jobs
    LANGUAGE plpgsql STRICT
    AS $$
declare
    v_job graphile_worker._private_jobs;
begin
    -- Delete job if not locked
    DELETE FROM graphile_worker._private_jobs AS jobs
    WHERE key = job_key
    AND (
        locked_at IS NULL
    OR
        locked_at < NOW() - interval '4 hours'
    )
    RETURNING * INTO v_job;
    IF NOT (v_job IS NULL) THEN
        RETURN v_job;
    END IF;
    -- Otherwise prevent job from retrying, and clear the key
    UPDATE graphile_worker._private_jobs AS jobs
    SET
        key = NULL,
        attempts = jobs.max_attempts,
        updated_at = now()
    WHERE key = job_key
    RETURNING * INTO v_job;
    IF v_job.id IS NOT NULL THEN
        INSERT INTO graphile_worker._private_job_retirements(id)
        VALUES (v_job.id) ON CONFLICT DO NOTHING;
    END IF;
    RETURN v_job;
end;
$$;


--
-- Name: reschedule_jobs(bigint[], timestamp with time zone, integer, integer, integer); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.reschedule_jobs(job_ids bigint[], run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, priority integer DEFAULT NULL::integer, attempts integer DEFAULT NULL::integer, max_attempts integer DEFAULT NULL::integer) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- Explicit revival must see and clear a concurrently committed retirement.
    PERFORM 1 FROM graphile_worker._private_jobs AS jobs
    WHERE jobs.id = ANY(job_ids)
    AND (jobs.locked_at IS NULL OR jobs.locked_at < now() - interval '4 hours')
    ORDER BY jobs.id
    FOR UPDATE;

    RETURN QUERY WITH updated AS (
    UPDATE graphile_worker._private_jobs AS jobs
    SET
        run_at = COALESCE(reschedule_jobs.run_at, jobs.run_at),
        priority = COALESCE(reschedule_jobs.priority::smallint, jobs.priority),
        attempts = COALESCE(reschedule_jobs.attempts::smallint, jobs.attempts),
        max_attempts = COALESCE(reschedule_jobs.max_attempts::smallint, jobs.max_attempts),
        updated_at = now()
    WHERE id = ANY(job_ids)
    AND (
        locked_at IS NULL
    OR
        locked_at < NOW() - interval '4 hours'
    )
    RETURNING *
    ), cleared AS (
        DELETE FROM graphile_worker._private_job_retirements AS retired
        USING updated
        WHERE retired.id = updated.id
    )
    SELECT * FROM updated;
END;
$$;


--
-- Name: worker_deregister(text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.worker_deregister(worker_id text) RETURNS void
    LANGUAGE sql
    AS $$
    DELETE FROM graphile_worker._private_workers
    WHERE id = worker_deregister.worker_id;
$$;


--
-- Name: worker_heartbeat(text, json); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.worker_heartbeat(worker_id text, metadata json DEFAULT NULL::json) RETURNS void
    LANGUAGE sql
    AS $$
    INSERT INTO graphile_worker._private_workers AS workers (id, last_heartbeat_at, metadata)
    VALUES (worker_heartbeat.worker_id, now(), metadata::jsonb)
    ON CONFLICT (id) DO UPDATE
    SET
        last_heartbeat_at = now(),
        metadata = COALESCE(EXCLUDED.metadata, workers.metadata);
$$;


--
-- Name: event_matches(jsonb, text, text, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.event_matches(filter jsonb, type text, cluster text, labels jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    select (filter->'types' = '[]' or filter->'types' ?| array[type, split_part(type, '.', 1) || '.*'])
        and (filter->'clusters' = '[]' or filter->'clusters' ? cluster)
        and labels @> (filter#>'{selector,labels}')
        and labels ?& array(select jsonb_array_elements_text(filter#>'{selector,keys}'))
$$;


--
-- Name: publish_events(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.publish_events() RETURNS bigint
    LANGUAGE plpgsql
    AS $$
begin
    if exists (select from events where position is null) then
        perform from event_log for update;
        with fresh as (
            select id, row_number() over (order by id) as number from events
            where position is null order by id limit 2000),
        numbered as (
            update events e set position = l.head + f.number from fresh f, event_log l where e.id = f.id
            returning e.*),
        listening as (
            select * from webhooks where not disabled and project in (select project from numbered) for key share),
        queued as (
            insert into deliveries (webhook_id, event_position)
            select w.id, e.position from numbered e join listening w using (project)
            where e.created_at >= w.created_at and event_matches(w.filter, e.type, e.cluster, e.labels))
        update event_log set head = head + (select count(*) from fresh);
    end if;
    return (select head from event_log);
end
$$;


--
-- Name: _private_job_queues; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_job_queues (
    id integer NOT NULL,
    queue_name text NOT NULL,
    locked_at timestamp with time zone,
    locked_by text,
    is_available boolean GENERATED ALWAYS AS ((locked_at IS NULL)) STORED NOT NULL,
    CONSTRAINT job_queues_queue_name_check CHECK ((length(queue_name) <= 128))
);


--
-- Name: _private_job_retirements; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_job_retirements (
    id bigint NOT NULL
);


--
-- Name: _private_known_crontabs; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_known_crontabs (
    identifier text NOT NULL,
    known_since timestamp with time zone NOT NULL,
    last_execution timestamp with time zone
);


--
-- Name: _private_tasks; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_tasks (
    id integer NOT NULL,
    identifier text NOT NULL,
    CONSTRAINT tasks_identifier_check CHECK ((length(identifier) <= 128))
);


--
-- Name: _private_workers; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_workers (
    id text NOT NULL,
    last_heartbeat_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb
);


--
-- Name: job_queues_id_seq; Type: SEQUENCE; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_job_queues ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME graphile_worker.job_queues_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: jobs; Type: VIEW; Schema: graphile_worker; Owner: -
--

CREATE VIEW graphile_worker.jobs AS
 SELECT jobs.id,
    job_queues.queue_name,
    tasks.identifier AS task_identifier,
    jobs.priority,
    jobs.run_at,
    jobs.attempts,
    jobs.max_attempts,
    jobs.last_error,
    jobs.created_at,
    jobs.updated_at,
    jobs.key,
    jobs.locked_at,
    jobs.locked_by,
    jobs.revision,
    jobs.flags
   FROM ((graphile_worker._private_jobs jobs
     JOIN graphile_worker._private_tasks tasks ON ((tasks.id = jobs.task_id)))
     LEFT JOIN graphile_worker._private_job_queues job_queues ON ((job_queues.id = jobs.job_queue_id)));


--
-- Name: jobs_id_seq1; Type: SEQUENCE; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_jobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME graphile_worker.jobs_id_seq1
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: migrations; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker.migrations (
    id integer NOT NULL,
    ts timestamp with time zone DEFAULT now() NOT NULL,
    breaking boolean DEFAULT false NOT NULL
);


--
-- Name: tasks_id_seq; Type: SEQUENCE; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_tasks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME graphile_worker.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: admin_tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.admin_tokens (
    origin text NOT NULL,
    hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: audit_entries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_entries (
    "position" bigint NOT NULL,
    project text COLLATE pg_catalog."C",
    caller text NOT NULL,
    token_id uuid,
    action text NOT NULL,
    resource text NOT NULL,
    detail text,
    request_id text,
    remote_address text,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: audit_entries_position_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.audit_entries ALTER COLUMN "position" ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.audit_entries_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: channel_upgrades; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.channel_upgrades (
    cluster_uid uuid NOT NULL,
    job_id uuid NOT NULL,
    version text NOT NULL,
    failed boolean DEFAULT false NOT NULL
);


--
-- Name: clusters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clusters (
    uid uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    labels jsonb NOT NULL,
    spec text NOT NULL,
    paused boolean NOT NULL,
    generation bigint NOT NULL,
    revision bigint NOT NULL,
    observed_generation bigint DEFAULT 0 NOT NULL,
    record text DEFAULT '{}'::text NOT NULL,
    pki_key_id text,
    pki_ciphertext bytea,
    epoch bigint DEFAULT 0 NOT NULL,
    latest_job uuid,
    wake_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id uuid NOT NULL,
    "position" bigint NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    cluster_uid uuid NOT NULL,
    cluster text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    parameters text NOT NULL,
    generation bigint NOT NULL,
    requested_by text NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    run_at timestamp with time zone DEFAULT now(),
    deadline timestamp with time zone,
    cancelled_by text,
    superseded_by uuid,
    waits integer DEFAULT 0 NOT NULL,
    retries integer DEFAULT 0 NOT NULL,
    crashes integer DEFAULT 0 NOT NULL,
    waiting_for text,
    error text,
    remaining text DEFAULT '[]'::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    announced_state text
);


--
-- Name: observations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.observations (
    cluster_uid uuid NOT NULL,
    observed_at timestamp with time zone,
    observation text,
    drift text NOT NULL,
    drift_state text NOT NULL,
    health text NOT NULL,
    ready boolean NOT NULL,
    nodes text NOT NULL,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    announced text DEFAULT '{}'::text NOT NULL
);


--
-- Name: cluster_status; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.cluster_status AS
 SELECT c.project,
    c.name,
    c.uid,
    c.labels,
    c.spec,
    c.generation,
    c.revision,
    c.observed_generation,
    c.latest_job,
    c.created_at,
    o.observed_at,
    o.drift,
    o.drift_state,
    o.health,
        CASE
            WHEN ((j.kind = 'delete'::text) AND (j.finished_at IS NULL)) THEN 'deleting'::text
            WHEN c.paused THEN 'paused'::text
            WHEN ((j.kind = 'restore'::text) AND (j.finished_at IS NULL)) THEN 'restoring'::text
            WHEN ((j.kind = 'reconcile'::text) AND (j.finished_at IS NULL)) THEN
            CASE
                WHEN (c.observed_generation = 0) THEN 'creating'::text
                ELSE 'updating'::text
            END
            WHEN ((j.kind = 'delete'::text) OR ((j.kind = ANY (ARRAY['reconcile'::text, 'restore'::text])) AND (j.state = 'failed'::text)) OR (c.observed_generation < c.generation)) THEN 'failed'::text
            WHEN o.ready THEN 'ready'::text
            ELSE 'degraded'::text
        END AS phase
   FROM ((public.clusters c
     JOIN public.observations o ON ((o.cluster_uid = c.uid)))
     LEFT JOIN public.jobs j ON ((j.id = c.latest_job)));


--
-- Name: credential_uses; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.credential_uses (
    cluster_uid uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    credential text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: credentials; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.credentials (
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    fingerprint text NOT NULL,
    key_id text NOT NULL,
    ciphertext bytea NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.deliveries (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    webhook_id uuid NOT NULL,
    event_position bigint NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    due_at timestamp with time zone DEFAULT now(),
    queued_at timestamp with time zone DEFAULT now() NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    attempts text DEFAULT '[]'::text NOT NULL
);


--
-- Name: encryption_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.encryption_keys (
    id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: event_log; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_log (
    head bigint NOT NULL,
    horizon bigint NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    id bigint NOT NULL,
    "position" bigint,
    project text NOT NULL COLLATE pg_catalog."C",
    cluster text NOT NULL COLLATE pg_catalog."C",
    labels jsonb NOT NULL,
    job_id uuid,
    type text NOT NULL,
    data text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: events_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: idempotency_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.idempotency_keys (
    key bytea NOT NULL,
    id uuid NOT NULL,
    request_digest bytea NOT NULL,
    audit_position bigint,
    key_id text,
    ciphertext bytea,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: job_steps; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.job_steps (
    job_id uuid NOT NULL,
    "position" integer NOT NULL,
    step text NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    output text DEFAULT ''::text NOT NULL,
    error text
);


--
-- Name: jobs_position_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.jobs ALTER COLUMN "position" ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.jobs_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: kubeconfigs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.kubeconfigs (
    id uuid NOT NULL,
    cluster_uid uuid NOT NULL,
    role text NOT NULL,
    issued_to text NOT NULL,
    owner text NOT NULL,
    revocable boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    sync_at timestamp with time zone
);


--
-- Name: leases; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leases (
    cluster_uid uuid NOT NULL,
    epoch bigint NOT NULL,
    job_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: projects; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.projects (
    name text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: replicas; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.replicas (
    id uuid NOT NULL,
    host text NOT NULL,
    key_ids text[] NOT NULL,
    current_key_id text NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: spec_revisions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.spec_revisions (
    cluster_uid uuid NOT NULL,
    generation bigint NOT NULL,
    spec text NOT NULL,
    changed_by text NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tokens (
    id uuid NOT NULL,
    project text COLLATE pg_catalog."C",
    name text NOT NULL,
    role text NOT NULL,
    hash bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone
);


--
-- Name: trigger_receipts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.trigger_receipts (
    digest bytea NOT NULL,
    expires_at timestamp with time zone
);


--
-- Name: triggers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.triggers (
    id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    settings text NOT NULL,
    key_id text NOT NULL,
    ciphertext bytea NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhooks (
    id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    filter jsonb NOT NULL,
    disabled boolean NOT NULL,
    key_id text NOT NULL,
    ciphertext bytea NOT NULL,
    lease uuid,
    leased_until timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Data for Name: _private_job_queues; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker._private_job_queues (id, queue_name, locked_at, locked_by) FROM stdin;
\.


--
-- Data for Name: _private_job_retirements; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker._private_job_retirements (id) FROM stdin;
\.


--
-- Data for Name: _private_jobs; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker._private_jobs (id, job_queue_id, task_id, payload, priority, run_at, attempts, max_attempts, last_error, created_at, updated_at, key, locked_at, locked_by, revision, flags) FROM stdin;
31	\N	1	{"cluster" : "cbfa116e-43d0-4cee-9408-790714dfabca"}	0	2026-12-31 13:32:14.41226+00	0	1	\N	2026-12-31 13:32:13.351251+00	2026-12-31 13:32:13.351251+00	cbfa116e-43d0-4cee-9408-790714dfabca	\N	\N	0	\N
32	\N	1	{"cluster" : "5877e6c3-136d-4cea-bfda-6d8d5b8382ac"}	0	2026-12-31 13:32:14.828192+00	0	1	\N	2026-12-31 13:32:14.819026+00	2026-12-31 13:32:14.819026+00	5877e6c3-136d-4cea-bfda-6d8d5b8382ac	\N	\N	0	\N
\.


--
-- Data for Name: _private_known_crontabs; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker._private_known_crontabs (identifier, known_since, last_execution) FROM stdin;
\.


--
-- Data for Name: _private_tasks; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker._private_tasks (id, identifier) FROM stdin;
1	wake_cluster
\.


--
-- Data for Name: _private_workers; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker._private_workers (id, last_heartbeat_at, started_at, metadata) FROM stdin;
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

COPY graphile_worker.migrations (id, ts, breaking) FROM stdin;
1	2026-12-31 13:28:44.619222+00	t
2	2026-12-31 13:28:44.667326+00	f
3	2026-12-31 13:28:44.691217+00	t
4	2026-12-31 13:28:44.698959+00	f
5	2026-12-31 13:28:44.710916+00	f
6	2026-12-31 13:28:44.72679+00	f
7	2026-12-31 13:28:44.743204+00	f
8	2026-12-31 13:28:44.755461+00	f
9	2026-12-31 13:28:44.771313+00	f
10	2026-12-31 13:28:44.790595+00	f
11	2026-12-31 13:28:44.818794+00	t
12	2026-12-31 13:28:44.91957+00	f
13	2026-12-31 13:28:44.922821+00	t
14	2026-12-31 13:28:44.924666+00	t
15	2026-12-31 13:28:44.92678+00	f
16	2026-12-31 13:28:44.930812+00	t
17	2026-12-31 13:28:44.939698+00	f
18	2026-12-31 13:28:44.942777+00	f
19	2026-12-31 13:28:44.946819+00	f
20	2026-12-31 13:28:44.950856+00	f
21	2026-12-31 13:28:44.971095+00	f
22	2026-12-31 13:28:44.983099+00	f
\.


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	initial	2026-12-31 13:28:44.244517+00	t	\\x8e474faeeefaab8963afc0bbd654d27b5438dea82df6f92aa0ff70215241fa5570a763a495821c39032b878f916da24e	133753231
2	upkeep	2026-12-31 13:28:44.244517+00	t	\\x113d2b34120e3c536b51e6d98ad9e79dce47c851d71970fc57fdde02287090f4de97080368eb1f00e030ff464fef49af	20759393
3	tenants and events	2026-12-31 13:28:44.244517+00	t	\\xdec69dd587ae7610dfd9e2a4668a6f0d35ac4b4f62d8ad5c39afbfbdd1e07ea9c88d612e30040c9b2b267810627a21d2	165076850
\.


--
-- Data for Name: admin_tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.admin_tokens (origin, hash, created_at) FROM stdin;
environment	\\xb11759cd65607eed3df5b243173180952dca7267980cd521961f756d92fa546f	2026-12-31 13:28:45.011376+00
\.


--
-- Data for Name: audit_entries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit_entries ("position", project, caller, token_id, action, resource, detail, request_id, remote_address, created_at) FROM stdin;
1	default	admin	\N	put_credential	credentials/lab	SHA256:j2PuvEwWOu9ZxXwUhz1rlA/jQk39rE0iwxJLUxGWxZw	5ff6548303edaa63	127.0.0.1	2026-12-31 13:28:45.209267+00
2	default	admin	\N	put_credential	credentials/vault	82fcdc493fed8bb68b717ebc69581e74	7cdfa7dcace9eec1	127.0.0.1	2026-12-31 13:28:45.219704+00
3	default	admin	\N	put_cluster	clusters/kubeadm	generation 1, job 01a2cc49-f4ae-74e4-8e71-645572871114	8347c5ddaa949020	127.0.0.1	2026-12-31 13:28:48.568028+00
4	default	admin	\N	put_cluster	clusters/kubeadm	generation 2, job 01a2cc49-f9f8-771b-b753-2832d021e11a	1110c2fcfeaa26e8	127.0.0.1	2026-12-31 13:28:49.914869+00
5	default	admin	\N	create_kubeconfig	clusters/kubeadm/kubeconfigs/01a2cc4a-8dfb-71d6-8e8e-c4c5a8cf8a85	admin until 2026-12-31 21:29:27 UTC, revocable: true	1df7212603a71fa5	127.0.0.1	2026-12-31 13:29:27.887249+00
6	default	admin	\N	reconcile_cluster	clusters/kubeadm	job 01a2cc4a-9360-70ba-bff1-5efcefcea69b	d49f52c5177ea61b	127.0.0.1	2026-12-31 13:29:29.195213+00
7	default	admin	\N	create_backup	clusters/kubeadm	job 01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	4cb93ab3e0d8255d	127.0.0.1	2026-12-31 13:29:31.473446+00
8	default	admin	\N	put_cluster	clusters/k0s	generation 1, job 01a2cc4a-cc2e-7212-97b4-0c488ef997aa	cf5217bd008c0ef3	127.0.0.1	2026-12-31 13:29:43.743354+00
9	default	admin	\N	put_cluster	clusters/k0s	generation 2, job 01a2cc4a-d182-706d-92a7-c3b4b4f49176	4dad313597838b11	127.0.0.1	2026-12-31 13:29:45.096671+00
10	default	admin	\N	create_kubeconfig	clusters/k0s/kubeconfigs/01a2cc4b-0f43-75a4-9e92-615f9f88fb11	admin until 2026-12-31 21:30:00 UTC, revocable: true	48e84b969ce66c83	127.0.0.1	2026-12-31 13:30:00.943878+00
11	default	admin	\N	reconcile_cluster	clusters/k0s	job 01a2cc4b-1396-7470-8dcc-980bef0ea8bc	57164ccbcd5bfbde	127.0.0.1	2026-12-31 13:30:02.014844+00
12	default	admin	\N	put_cluster	clusters/k3s	generation 1, job 01a2cc4b-2e64-72e3-b7fe-adba88ce8fb3	73580c8fb5b02ad4	127.0.0.1	2026-12-31 13:30:08.881949+00
13	default	admin	\N	put_cluster	clusters/k3s	generation 2, job 01a2cc4b-3391-7665-b80d-1b6347a73672	32a1b9683d92b56e	127.0.0.1	2026-12-31 13:30:10.198937+00
14	default	admin	\N	create_kubeconfig	clusters/k3s/kubeconfigs/01a2cc4b-6d3c-7760-bfb6-009e1fc3bcfa	admin until 2026-12-31 21:30:24 UTC, revocable: true	503e8697d1a78f83	127.0.0.1	2026-12-31 13:30:24.994379+00
15	default	admin	\N	reconcile_cluster	clusters/k3s	job 01a2cc4b-70ec-7752-bd10-8d21682d5e93	1c38bc8acf132ee7	127.0.0.1	2026-12-31 13:30:25.905983+00
16	default	admin	\N	put_cluster	clusters/rke2	generation 1, job 01a2cc4b-884e-7065-996c-46fedb7181ca	e206354b6208232c	127.0.0.1	2026-12-31 13:30:31.900687+00
17	default	admin	\N	put_cluster	clusters/rke2	generation 2, job 01a2cc4b-8dfa-7624-8028-c02879c17e4f	960d4d7e4a7ec598	127.0.0.1	2026-12-31 13:30:33.342894+00
18	default	admin	\N	create_kubeconfig	clusters/rke2/kubeconfigs/01a2cc4b-cbcc-7117-abed-3b3147afa89b	admin until 2026-12-31 21:30:49 UTC, revocable: true	71123d01094c0900	127.0.0.1	2026-12-31 13:30:49.199902+00
19	default	admin	\N	reconcile_cluster	clusters/rke2	job 01a2cc4b-cf14-751b-b73e-0ddc25b2601a	04d82119e8c81b85	127.0.0.1	2026-12-31 13:30:50.007847+00
20	default	admin	\N	put_credential	credentials/hetzner	d603872d01aca598dc9509bc83d7b843	10b9d2c87c773a06	127.0.0.1	2026-12-31 13:30:52.812736+00
21	default	admin	\N	put_cluster	clusters/hetzner	generation 1, job 01a2cc4b-da1e-70e1-aca3-a501e458ec24	ed64e64f0cddcded	127.0.0.1	2026-12-31 13:30:52.837748+00
22	default	admin	\N	put_cluster	clusters/hetzner	generation 2, job 01a2cc4b-de8a-7537-a335-b13ab06a4f59	3bf1782f97c42518	127.0.0.1	2026-12-31 13:30:53.964789+00
23	default	admin	\N	create_kubeconfig	clusters/hetzner/kubeconfigs/01a2cc4c-1328-7197-a99e-72ee86cb8787	admin until 2026-12-31 21:31:07 UTC, revocable: true	eb490030eb4fac77	127.0.0.1	2026-12-31 13:31:07.463854+00
24	default	admin	\N	reconcile_cluster	clusters/hetzner	job 01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	b0ef3315eb244b08	127.0.0.1	2026-12-31 13:31:07.870743+00
25	default	admin	\N	put_credential	credentials/gce	b7bc9a219c5ba36bf23c8af2655e7829	d86f127bce45163f	127.0.0.1	2026-12-31 13:31:10.737342+00
26	default	admin	\N	put_cluster	clusters/gce	generation 1, job 01a2cc4c-2027-74de-b508-2098bed0ec4c	902574c9118171e3	127.0.0.1	2026-12-31 13:31:10.767694+00
27	default	admin	\N	put_cluster	clusters/gce	generation 2, job 01a2cc4c-2491-70dc-8960-2298491c940c	8fb1f487197c3e26	127.0.0.1	2026-12-31 13:31:11.892156+00
28	default	admin	\N	create_kubeconfig	clusters/gce/kubeconfigs/01a2cc4c-a353-76ab-b643-d61dde4fa1c6	admin until 2026-12-31 21:31:44 UTC, revocable: true	e9bbab8679b91885	127.0.0.1	2026-12-31 13:31:44.376342+00
29	default	admin	\N	reconcile_cluster	clusters/gce	job 01a2cc4c-a5cf-7714-9deb-b191c657b361	6f7f18a6426735fd	127.0.0.1	2026-12-31 13:31:44.980526+00
30	default	admin	\N	put_credential	credentials/ovh	922911d589ea76ac231a05f7044b78ab	1c090a23de24ac7d	127.0.0.1	2026-12-31 13:31:51.385756+00
31	default	admin	\N	put_cluster	clusters/ovh	generation 1, job 01a2cc4c-bef0-7523-b144-fdba7e0e6095	87d743bf080a68b4	127.0.0.1	2026-12-31 13:31:51.417767+00
32	default	admin	\N	put_cluster	clusters/ovh	generation 2, job 01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	15aaf126b5faab40	127.0.0.1	2026-12-31 13:31:52.531119+00
33	default	admin	\N	reconcile_cluster	clusters/ovh	job 01a2cc4c-c95c-7658-9f9b-ed9407eb896a	03d70bc65fcc733c	127.0.0.1	2026-12-31 13:31:54.0894+00
34	default	admin	\N	put_credential	credentials/eks	fa4bc0fd9a113f7bd98a21a0fb81f48c	0079ff09f9a3b422	127.0.0.1	2026-12-31 13:31:58.457843+00
35	default	admin	\N	put_cluster	clusters/eks	generation 1, job 01a2cc4c-da93-74ef-8630-8b8987d06b05	a4917ff2398dc3a1	127.0.0.1	2026-12-31 13:31:58.493293+00
36	default	admin	\N	put_cluster	clusters/eks	generation 2, job 01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	ee35d16c6e96a999	127.0.0.1	2026-12-31 13:31:59.595141+00
37	default	admin	\N	reconcile_cluster	clusters/eks	job 01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	32355a0b201d4daa	127.0.0.1	2026-12-31 13:32:01.0591+00
38	default	admin	\N	put_credential	credentials/rancher	c3244f07ae8fc494f41160b43c3c02c7	8216e8300b764556	127.0.0.1	2026-12-31 13:32:06.30871+00
39	default	admin	\N	put_cluster	clusters/attached	generation 1, job 01a2cc4d-014e-7254-b470-1ff5c754e4a6	94aaa05442ae5d8c	127.0.0.1	2026-12-31 13:32:08.406172+00
40	default	admin	\N	put_cluster	clusters/attached	generation 2, job 01a2cc4d-05dd-735f-8430-b10f787e45bf	51ce3fb6173ef214	127.0.0.1	2026-12-31 13:32:09.568073+00
41	default	admin	\N	reconcile_cluster	clusters/attached	job 01a2cc4d-0b3c-75ea-957e-5fbac952022d	083d154873895d19	127.0.0.1	2026-12-31 13:32:10.944199+00
42	team	admin	\N	put_project	projects/team	\N	d0331c6156982532	127.0.0.1	2026-12-31 13:32:13.246611+00
43	default	admin	\N	create_token	tokens/01a2cc4d-144a-7773-9649-f9ede15c2ac9	portal, as viewer	2aafcf5315d05c2f	127.0.0.1	2026-12-31 13:32:13.25969+00
44	default	admin	\N	put_webhook	webhooks/portal	to 10.213.0.1, with a new secret	37c3559436bfd221	127.0.0.1	2026-12-31 13:32:13.266602+00
45	team	admin	\N	create_token	tokens/01a2cc4d-1457-77a2-bbd3-3094c86c2750	lost, as admin	4e29fdb9b8855ac7	127.0.0.1	2026-12-31 13:32:13.271738+00
46	team	admin	\N	revoke_token	tokens/01a2cc4d-1457-77a2-bbd3-3094c86c2750	lost, as admin	0965fa8b2ec940f1	127.0.0.1	2026-12-31 13:32:13.278017+00
47	default	admin	\N	put_cluster	clusters/waiting	generation 1, job 01a2cc4d-1471-715d-924a-3c12a5dd0b47	07854fc4d42702cf	127.0.0.1	2026-12-31 13:32:13.305493+00
48	default	admin	\N	put_trigger	triggers/standard	for waiting, with a new secret	3a8b835627d4c2b8	127.0.0.1	2026-12-31 13:32:14.32787+00
49	default	admin	\N	put_trigger	triggers/github	for waiting, with a new secret	e8a7946d484af724	127.0.0.1	2026-12-31 13:32:14.33873+00
50	default	admin	\N	reboot_node	clusters/k3s/nodes/n2	job 01a2cc4d-1a67-7003-9767-5180fb29678e	0e05eed25335a3ae	127.0.0.1	2026-12-31 13:32:14.833405+00
\.


--
-- Data for Name: channel_upgrades; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.channel_upgrades (cluster_uid, job_id, version, failed) FROM stdin;
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clusters (uid, project, name, labels, spec, paused, generation, revision, observed_generation, record, pki_key_id, pki_ciphertext, epoch, latest_job, wake_at, created_at) FROM stdin;
07063106-6f42-43a4-a411-c430d6e3fa25	default	kubeadm	{"kind": "kubeadm"}	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}],"backup":{"destination":"disk","credential":"vault"}}	f	2	2	2	{"established":true,"founder":"6261e465-4abd-def2-91cd-ee2b81553419","version":{"version":"v1.32.3","channel":null,"resolvedAt":"2026-12-31T13:28:49.936977111Z"},"settings":{"cluster":"7a38905296006c57","node":"74234e98afe7498f","addons":"8c26fd89a454f435"},"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":["01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3"],"lastBackupAt":"2026-12-31T13:29:31.503441966Z","caDigest":"47bfd2046c799f3f8161fde839a3af6aa95a7bdd91b2ee20784bdb9220a27c27","stateId":"01249497-1926-44bd-97dc-1c5861707e02","machines":[{"id":"6261e465-4abd-def2-91cd-ee2b81553419","login":{"address":"10.213.0.11","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOO2yTEu6Xl9l7xXVfhQsAiGvW1msTkDd+17rl6T3lyT","pool":"control","role":"controller","nodeName":"n1","nodeAddress":"10.213.0.11","adopted":false},{"id":"d066e004-2d71-99ac-7f66-e53076b622a6","login":{"address":"10.213.0.12","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJnc+Nio/d4T5BJZnFrxre1BmDXi3U2erSdMj45eZ2IG","pool":"apps","role":"worker","nodeName":"n2","nodeAddress":"10.213.0.12","adopted":false}],"bastionKeys":{},"unsettled":false}	9844c389f88ba6c2	\\x3497298a9425b22a3e633f6a1fd0574fb72007b288c30aaa50e98518c0714a180ac08f3a89eddc85e304c94d9800aa515374f59edab6ce42acf50b4fe4456e45b400d7acea7ca053eb874d550813fe434b5be1441aa48217ba2e0f260ac3b9d7c8d0bea8354daae2acf762799e2115ef568c6f3350cf6572c368a138a1110049dcaf8a8a2def3e177b61433a9c751c92b7b47625f4e5b305773c8a521b5428a94f007ad45e17d26f237ce53423208cfd39416bc16acb9f04eb96041d185b38a5b4bb863461c4417f196b939e589f54727f90f34215debdad8537d3a5d57e2436dc5c2521a39d78876f1f7f55efa24236d5180cd8850c3a2c3cc55927977035617663af350ebdf710c7f27dd67b213a240995a1fd2b54cad49e6908f05bda3fa7099931c7e94b83c7b2df82409a4e8f2e8e242de0b8f12a47a9ebcf4d7d0eb668e3b139e516622062d2e0536befd1c5d3b8a59a45c27b9b54b8889d8d7501e1dee29fb7818d25a919e80eef6f0411414c152e45a75400b660745b446e80a38de649cffd3e715a483df06c7d4cdad28214736e34d93cbbc97dc1ec49654f6a48f1454ce77e3318a8301ab61c8c4fd5409360c521f7d3d560a79a5e66f897ab7f9243cbd956b7bfcd0aa4840bc461bd0f12655eb8b05d41d70f8f762123e52597141986f01c183eb61580bb2e2c763e0595e5c2fa44b77579a231b374137806801ec8367400db716e9c6214a106bfe16ba77ef5d8ac93b5bae697304945993ae59449ad88af07768af3eaa92a682b6364bcc81f18df1980d9592dc8fd78acea5b7969b83f7b2acb46703b295c149a294bbe5d3412767983c08f7f567d5d99f2b58a60894c52c16259267d1eb530e2185c6854d991cc3c2898775363564796bd2b487fb24ee5d535e46cb558ed5927fb03984039822ec78dc786c7d2523c3a8d460f997cb95b3136c55315117b0fd408b916b78d5f3459452bf49bb13db42a2e976fc18eda853154627c11fd1bf88ba338c61bb345272ca3c185fc19f99ce07a5a0095c4c3a3e4278e6916e98c05c98dcd53c4c7eaf173f8f58f4c89bd2ccace1c32b2351ad5c858d7c0ab1e5b0afa8b58d7d31644fa8385cb5cd38be2008707046cf0fa71f63af83827c1cbac213206f812c8e3ab99e009a27745979e14c2f839c5ac3f814ab20674dd7e5bf67400a6461d6159e75b82b02fc8147c0267c4aa4e9ab8b0766273369464a098159a216e64e514800f97a79e5a31d8f55c99ffaba90132d0f1ca008ec1b880c073ffc5c2b1ccb00e279e929f623de988ef4a7890cc8257884fd4a11eec1ceec33902b294e39d319e60e6b665b159453c45f8b0936999f5c353c5fbcce09b34c9f9e18f76a0261c6db1b8ed2212c75ac1ec06c78acfcf478db3f3a06d5e273be3293eb24f001f6917401dca0ce78b6e7997358ea98f93b480a5188058c137af1f1bec635c7b4e51c3c35ea63fd02953976f0a20e1b759425365b7d5a857d5e619687de9593bed0090b546fba3f200bef0f29dd81a3b5fdeed6cdec3358ab1ab9873f838350b1e698b82595ba0ae1b0fe8fc950216355e1c1b5ede794bd37620f80a1266fe9e398eb8133646249d40ec5c26724ba0c28342cc97f22f75f40ec37b001c21524dd17dbd931d574faefe24e853c0dd4fe8ce1e4360ff580ab92ecb3468051c15164d23110ddc26fb680f39ba6a8643890ba767d6a8ed1d86cdf10e2aedf139c77a8137ffd5f337d105594fe432ffa48b9acf3b19038696d74b43d7df4b22b148c6407ac06b928ab039cb8e59d75937c4721e05f26e777509f9b9c2ad868cf12bb28037110ab412774c1bf80929ae4b79088fe2b87f04e89ced261062ba48b73f562a8a3e0d1b0232e504bebe53aa82d1914ca6a696e89d3d6671acd1c1ed855cb947ad1459f14927c34dca76b46d579fedde7e0e973dfb1e4bcb02d62a109edc87bcb5f671630a1ca033b533b6af859428a69a2993bf365f96afa237900d0e4e598a7c90b490b7f7638421c6e68d5b64afae897bcffa4e5650742d50f49ff839bb7db0b147fbcd548c9ae0a4de6d41975a62e0a8641f3c4c6f94b436b5ce2f2210cab75661fdba8dba71708bc60accebf2e26af9b3c078208b4a26363f675f6c55bacea2afe0404164769f288ffa5eb7b7b0942d184e8b86c004a6d2cd179226018362f65c89affea4953b74e7a5adf870e5864c0f4915ac045f8a377c563d25c528f921bac2ad278d7643779c90131d911e80a33695bd5acc77ee1394ab3ebcc620ba69665d9d1089f84fe4e1c7b495207a5e238272443890b1c9760bc6da9d46c734d7435e242fbbb31195fba8dc082dd838a426d0e20ab76105fbb1942e8eeab70c5d9a68d6d665aa12af3d90f3ca299d84034efa230b780d12af09cc0f4645b22962b051a27087e6f29ed3800139c4447e0b5a5cefdb6ef5ffd69498a5331a425dffff70e79eda9f7579793d8dd3ff9c043cc5113f2be2c57ea9e85fb5db06b3a15e7ec670b905e5f89f34a2ff8e897ef97255c2210eb29bb359e8dd25e0e6f5786b9508e9c7d4258238b7a09a0e55dc8a7728e5a6a7b5ce4f3535284165a6f1d2eb90c15c1c273032ffd11d2be85e78bc5c2c65300f66ffce9bc74671680c8d169510362cc40bfdd1e59951d9a4577b149c473bb120c9eb1e627e81aad784f22ecd401a4fd6bab1905df9eda016440b67db4cb4f9d6f3c109566510c744b1dfd6cda29eecc640e0922f1a121b72568e626fd2451466e3e92854f0b9c1a90056e9963447fad7783f18d5719abd247666942db376fe4347bdd943a26c557edf9d4b1b00e0663969b9a55a469acf472a65d0d238432c0f970f65ae98f8903476ca728ac44e12edee19db6afb3199bd6d3754618a0a62f0bbe294a5d77d789f9061d7255c8e988d39236a326de8c9d6b3b649a4fdf5779e0e63aebceea1b079b0d7b784cdf43d42c4a4946e05a3a7a9744b70caba7a20946473d1152e0defe60663e5fa96a28b9c628768f53fa7a049e6fb51a66dc942d5254de7fa7025b86ae4c109ac7d6d4e87376768a027fd11ebbc0737b4932dab9695737b21856fdd37adaaafa48735d5c9a66017b10d337171787887e4c77bcf85034054001458742bc50dc8b2af8c0328fe26b0df6fc37edfe1989f8718b2fa909cf336529b2744898c0f6cda823bda3ee2ab1367a10f5227a55751d1aaf757fec454b5fac949822d86bc16db1a00809226726fa88f315e0b28a2a99d1fe8a0d7db62294743c509b2a9790984fee75bbdab59c706ae632a147ae79c888c84360d763d90fc02fa6e446bd087adbcca983b3d94ae1813f7c3602c6b3a14306cf9bd272104ab013af53afc3cb82f3d828c255dfe1d60b0f7b6b0892fe8ddf676d7d7871a4de42bfc6e348f1c7ad51fabaaacf70ca3ba58f9f40f1c2e4f49fbb0e9dca3cb9f02639ae12df4e362db677c8187db6a2a3a9a8e9b1d0846be6e0bc9a600c702b903909521f34d191ac4c7dc6e6e18823473556d6911812e77b5e15daba3f6a8bbb0c3b977de0c1601b4c35bda4796426a3a430a28e2ce499cbf26a4d3597d9d33e2f0ca54b59b67eddaeae4f10471c0e5a7ff4acffa9ff9800f9a299f96b7eea7fd26e0ac6bad2f20af48b738b5210ea63912e11154d136a10f4944a932524bd5f0014c70f0086b3e0bb05d0f76633e1cc83a13df07fbd8ae697d61f41f893c1d7b1e0288f3e7ff7113c326eda8d330c830c833016be244f66550bcdb5afeb1c8c37668dadbe2a1c631168ce1303ab8e7b2ced87cf3dab1219543553575ce5d05030f444e539a98a5e98078b4fe5b11a7fce4296a0dfa8ba99df1bc4ac71944ceb52729506111653f808040514a6c6d84ac5c4edc7d21ce33de0ac971126c76d2ade50d123c7f143d12bf5ff9ece8954e102402b7ab48b27bb51623a84b6902427257429866c8561797dab1ab11929fba93bbd3bddd7a1ceceb14558a8efcc74bd0f25adf51e342a2e9f29771118ea66bd30d1181dbf8b2a677adfd5bb23772186076bd1bad963b8f4b929dd9a1ae0e9cadc55ee938da230cf7fa4786d993eb3e3f145df8fe02e69d93c5980a7fa7f31ace57c0bcc50662edb9dcf13b5026762d88f694e342196fefac477124f6dc03ff5d5819fdc7b095eff1ca7fc836e56c262eb811f008fab304ebdc72e3fab5c4c2e0b5a475b7fe6fbd468898f8385b8a8bac1055b5025eb0a007d81a11c70b3ad16c57ba08d0c42a89598c468d855d75d3e9809772b5e4adcb83a0088f87f69da6af93dac9c720ff58f3d00312ec8fe4e9c140cc6560aa381eef906e31522bbd21253914c5f5ef1591456bbe6ee91dfef9be5649f386b6c3e730b7f2353eaab190471bcd77c82a220cfa0adbf0c9d285a6e018cb28b7fcc94c4edebee707b3c57dbb520a2b17d1452546397c348fbf30bf32f7aa92ba35957ffbe2224691655bddeee5fad3409ad23740390b68079b51c1d180b7f5ba5dfb0e502cacd9f0fc4e88f2230f4509ba1f87f59dc43013c93e7351cad8769c1acfb71686664f1a559b0a94989eb219f03dd4486e70b6a1d50e68576a8f4f10b48e448bf32755ba0d8e5f1e2fec8261218d1e3bb873b8d62cd2bd436f1cb5f538af6715609123a7f678a7a12b1e684eb0389f40fbb6a9fb85f501ef92d4ff3d01025886a75cac0ef00e14bd0383297646691bb6615720a2c53002933ce5f5ba35161bd0eab4489b0c97cfa3a3cf3987328bb54ccb57baee13670eca7a66430a6bbfc9a4028c87f37f6d8b574300835d3e5d05bbf274e731c7450476aeaac1edad1e1c090cda061b3eb64330298e27f9e99f0ac389c19717c39ed7eae599305b5d2a53f9aed07a140001508f4fbb544b3b22c9fb7df611a68a8dd04bd8b2d0fe84be24ba46f7b077340a78813012a1929f8b13e0b43dca9999b5a8b12b2d40555944e20c7ae6d58258d6e91151269aeb51b0dcf3ab3692a6c37d9e016efac4d57d0a5875cbf704cf72072bc372345143ac320a08f2750d9d27b8fcf67708b393d964c8fb99351bbe3b79b605bc2cca74f5078dc4f166d837f25f0c4668341883cd7b6ff2dc0bb6ca363988f1b4a7513ff300f71816551081c01d11c24cc56aac9df6dde071cfb92bd5d980ef38705a18d49483832360371e77106970787e5097b34b8a32c3209bfa304a9b151f5ba0448c850977808dddf1158009d5a04929dc974a0464f37e45d2e02ab6f95a745cbeea8905a3d3442cfdf9dce03f8528b676e21795a135fcdd59285b82078094f3f716ebbaa776b219bb939278bbaf6437426517b24a3a8a3b3491c614c6870a70914dee5d638077546a672ffedc7907b38526aa3e2a3b0ad4a31ee5ef0942c56751f0ec35e13edef6a722ba6406fa70bcd53c15741204c54bff70b4386142863945e10fdc22dc3425dd84f507da09a44a092d26c94589615b49aff85b066db3c45c1263354693dc5580dd2874199b5bd6964005f350e328620923acc6f401d53131d65bd99f2cdbede0e2bea9fa57a8d29163563a8a0628b4eae9f9bf826bd5670692d5896114f48630d4db55ac2ec63c73fc873477c68454d4486874636dcb7d73875021d5a741fe376fcd1958df9f7b03be8547208d7f4288e6cfc07b8c66b5aa06ec4f80565b6f46307c4f421ccaaa5ab3b68fa6c677253462cb0cd92dd7a55c271d8611783c48d9cfe66da22a6fe03fd6e9dd8da726363ce2d347ddbf97ee0c08c03470dab24c2a315ee1cf32ff6a35de604dc3cde814de74db78fa7564d531ad6e527d552c9f530d1267dab0b6d697f44e2a839cc5832bfe96bb78a72271921ecde757b7c6104a2e26daa4a9f217a3b04c921ff983100445f3125fba1b30b6eaabf303c4f6bdd17c88d041e809e1f73518236d19d0b88dcabef47fda52775d145d4cbde53bdafd3f4d726832a21d91ffcbbbf8f658d5beb0b491e43b6130dd16a42e5e0f20bdab36d2c32867a6cd04b808f06462aaab47ef98e39b7f4d09754d6fbaaae5813844645538cb3d5d75224e9349d3b646a32b7435189929334c0125c080067f92be3e59d68a336fa7856c9843bd06ea86b9ed5bbb087b8c3157b97929331b3cc712e22d6261192db9799c47a9b8bed123d0a8bf62b85a7c3d93646de922ecf142d1f68382d2a59b4e4e347533e0f275df864b80917892155a7a323bb48c01b0bd34de46330647a7bbcfec5141d8ca794138cca89e2c71c24158ebe72d08b1f28da015311e2871c49fb7a45361a4adf20eb0eadb93ad9a22139b17cfd4bc97199948c46c40a75b759c75188144fb493bc80455e69622e2e2e19256fb9cabf6df56cd6dd18402126b2977ada14716aef12703a73205fb9a184c645684c713198cf9242631b3c582c5bb7f220f64d4a4a771ec2045acbb659a8108209fc903af35136ea5c33b02a0f32f08561ec8de902bd7c1c1a6f028bb28824bfa324d2219def30329b05795ecd49e08be4ffeda66d9c73b4c0fbb8340ca25f621eb7e540dd8927bc3181fef3b5c2d79dcca14b841ff7484b53f886bc672b484b293569f03f71e83530c05fa1e4ff13c2ac76640f09d86510ee9a26ad15c4abb641bc6178f6c15fb0118fbc0f63cd01622ceb8330cec5a8abaf4749b74964be89926e6db8147b654de13de6f12f91499a0fd6da20112ef6870225b9329e4c7ade3fe5887db12537cea161c8fd003170c59c9628b08a4330c8d2e76fb6062012e4fa519b11c15662b45109f99daf35a66b69ca5494ca26c262ea191825d49fcf6af60d1ffb335c6b89dba7b5b536750aff5c6a5aecef63bde491942fe7de1a0de166fafb5dd82703363eca89d6fb5a32e4017c02042e77fd0fc5f08b4b492dde69cd32bbb57163b0cf7a281c846992225a5087381e1ff576c930c738f92d855793232a762e19c3ecfa4570b218eab56d0723bf3e6fbc6bc9bc2ada91aca3cddd279fa543ef5f48e3768c13ad1fb7c274ff78f480c1737e3d5b67e3cf556c84799a35b3586c74b30dd4464e0767b92ffc00d023636aba289340fe0aed3b248e447685aee2aa8cb2bc9faad1bf43a59b452ea8bf0399bbe2021498a0ac38e2796bf525bd547df7618300f0cabf120bddde3831d0c8b873c95c01c38d14b246761c67185c27ec1b3cf0d208304512a24da1cac88fcc0727e861a852886af146508256d9ede691b7f32884b8a9884b2b12f8599f78371fbb5c6311f58ab46d2bbead99545a90e86e99b16dd1975bd855332e577b4def4c54daa3756ce1bb1eba0880fa083cf02673e3bf173ec92b449bed0ac0148147276ad6e97bac8765d3230d9aefff1a5e4a362638fef8629fedabfcc6be55c161cfb2a8474d172d3de646dd0d76c98dd181877ff82fef2150f5588eaac1926af2cf1b9331bd17e7a4b8b4189c7ec3055f6c210511576aa1be76416bdc66f724bde	3	01a2cc4a-9360-70ba-bff1-5efcefcea69b	\N	2026-12-31 13:28:48.54285+00
9ae53e74-10b6-4674-ab3a-48c045a1357f	default	eks	{"kind": "eks"}	{"distribution":"eks","version":"v1.32","eks":{"credential":"eks","region":"eu-west-1","roleArn":"arn:aws:iam::123456789012:role/cluster","nodeRoleArn":"arn:aws:iam::123456789012:role/node","subnets":["subnet-0aaaaaaaaaaaaaaaa","subnet-0bbbbbbbbbbbbbbbb"]},"pools":[{"name":"apps","role":"worker","hosts":[],"eks":{"instanceTypes":["t3.medium"],"desired":2},"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":null,"version":null,"settings":null,"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"82eaf600d2034a8dbd2ad339e78c790ab36c14367b4ddeb3f3ee6c697136ed93","stateId":null,"machines":[],"bastionKeys":{},"unsettled":false,"managed":{"orders":0,"id":"arn:aws:eks:eu-west-1:111122223333:cluster/eks@1798723919","minor":32,"attempt":null,"isPinned":false,"isDeleted":false,"pools":[{"name":"apps","pool":"apps","owned":{"labels":{"tier":"web"}},"hasServed":true,"awaited":null,"failedIn":null}]}}	\N	\N	2	01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	\N	2026-12-31 13:31:58.473639+00
1951085a-4653-4f75-b62b-e08788a93807	default	k0s	{"kind": "k0s"}	{"distribution":"k0s","version":"v1.32.3+k0s.0","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":"de113c46-e48a-a378-3150-c9bee7238316","version":{"version":"v1.32.3+k0s.0","channel":null,"resolvedAt":"2026-12-31T13:29:45.117548281Z"},"settings":{"cluster":"1929cdf1374391fe","node":"3899912c4f4a91da","addons":"e3b0c44298fc1c14"},"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"e3a756f0a764d2bec195c02ab663dd1f3cd9d135abfbfdfe86d4795abfe284ad","stateId":"eb9806bb-aace-4fe8-9bd3-e9eec985da9c","machines":[{"id":"de113c46-e48a-a378-3150-c9bee7238316","login":{"address":"10.213.0.11","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDNzz2z0rbHnIxFU3QhITc/9Xsm3uUCXzZ508DQmoXJC","pool":"control","role":"controller","nodeName":"n1","nodeAddress":"10.213.0.11","adopted":false},{"id":"a602ab70-773e-6790-d64f-e6db604fcbf9","login":{"address":"10.213.0.12","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKZW3diM26f7IZCCcdcmminyet4VUZJtle7jLHk1HD7G","pool":"apps","role":"worker","nodeName":"n2","nodeAddress":"10.213.0.12","adopted":false}],"bastionKeys":{},"unsettled":false}	9844c389f88ba6c2	\\xa372ffb05dc8f1340ab9fd99fc6dd4fe0dc01cee1c747d6a8d37f3fe04e6f33fdd02114b607c0cb6783c787e142ed61f887243dea02726b1b4f247c518a67cdb7f2fc73abefdd295c1258cc7087c10e08f6a1347bfd08103d06e38655399f44ce4fed30f57cf0365a290256e8d824955fde603109987eb07a0449f3f4f97f2a386378d5e80b004d8606c98b572207ebbad709145bb633b1073f3c77b9d1ab0b3fc25551cbb493af93a2339860f51b10a26c0e3a0f569bdbc735db92abebd2c70583f9bb24dae5efed7abe1d98afe05436768292500163fd7180cc29d5806d66906e6ada9122c8d2d60c300a385aecf173e37f093df09919a141c1be98058a07a1c101579d579565b514c2c159d4f842cf18012cc413b3f810a23fb199218e5dd474c12fb64c0328112f03807969dd96078b3a7f76ad1e2c5c9026805a04284d798d189e6b47d6b74a901d8706acf03d4f702dc3d2108b1bbad2978f73e201e975c061375ac6c26bfa5c062db0b4f10f66c3a69cf0bc6b0f5eac9facca0e6e2fa7c36207c65734e77f8aecb4db22c88056ffa41e4445561f5a4bce58fefec10e53ffb76966b781c9220e0a34879222530a353266096a1411103165dcf870b7c6aed3e2efa01f69d394a000762418ea9635f62dbe1ea4602f61001ed416e9d28c1921c86ce7f2821dc210eac5e1014401ba6ce5dd7aebc4d2dd76a8205f70ddbace2aefb5d29b7c965d972ab056fac6ca8e65e01b90a666321ecdb6814d67c50b295aa7b4c230a343ff33585ede34913d8079705f73dfe0fa3f7d6ef4759a18ad3eaf983c7fe64d4552dbaffdc7b0a703881e41374db256fdc5e53375ca7fce84812d78e55a83519d9185e04bcb20201e1a82b574f5be9edba210935577a64b80d616325b18f972832a6ff1e7faefd94bcc159db2cafffd3173f7c5c8385bd27310664e18163f55f3e83471ed63f2cd5636f721605eef611e8138897563fec6b0fc6122929f60f19a727b1672deb345f7f39996163ad67d25ca59cbf4bb36b2a1a7e6bd05f4888defbeb58c1f3505650412cc3653b99c256d8a47fba64a0bc813eecbec1abccf167b8e02290ae7de4d5b3822a3220e3418c3c3b2a36bf3b406b7a7c086e9906041ccbe9fe69c0320b9e7d781d45ff9a6688c2efa4931d25e79ed843060f884d7f16b0bd32f293e6e060ddab7dea5d6f7283b2eff0cf2a44f89796d5a33d065a28d1e825a11ccc867c6d5246e1150135f2657a0e10d865794d71ae026deef676b58eb42bb149a828b0dedcc24cb6037bb2a5ecae0adda734e207cc23e2273f02961430945168428561046db3b6d80c8acf9c6caec8ac29ca7330d65bc9fc02acbe3a05292a9543bd63af64efb78b7ecb8038980cd19739b30db65089f2f86e302191977170e4f356941016ff1930a2517757fcd1abd524df77831cac324904db4710426c7c6af487e2c6b84a5f2192f6a23e8ef8f8ec6ed688a04f37f3a832cbdf5d4e9f8f51c9ebc2462f25c45d29d7c6bdc5d38955a1863a11e11714a35505f554a554c8af8f08da81a5aa6c3a9ddc35b5efdba232cf6dd318dad4cea54333289b049ebad4295c9054b7d91db4bfbf2ac9c5c49f91c297dbfb2d089c555e44211ba8da4d696fce768b11a6a17de776367d3dbac1fcc2d0de8d73de03e8f133c58655c52ec00893e711466557a308723609c04e441fa5b4806b1c25ad527a0e5d3493f2ad53a86917276665dea69e154b666173ea62664ea8140b9b00426f2190ffeb4b0873eb28eb8d208739b4d635fdae022898d565bb129d219b821eb713037d822c1ed2b7603b9aef24b6ef2861f418456e101f454d5eb436ea364410ccb04d377b4f864f2cdf0680dc521185c0b2d551e6bc44b72b603920d71c3b437f969ef39bf1a4369a8a330ec5e729a302fed0138c49bda545c65b5e6c9b20ab4280db758ac8cbbb9789b370e1354f515ab2fc19bc2060e6332c035e91a42408924d243bee6f55371a988bcf46595ca3dea44d6fdff67530222b8dbc44ff8a126c089385f86a8fb06bd53fe56efc30c51a1ce29178923373215c92db25a87e7187953f78959c5569f4f5d921f4d05c6353efbe40b5c2548fdf6a05312440ae9b203972fcb9ad6fa492746586589718f3c85d83294a756ee0f8eed291a744b5e5f4a9f985ce16b0d32963064d4558bb525918134a56318576207c99a484d5eb0ff405bad6703691a286c5d4c1fe0ec1768fbcbf6d928da2c3d458dcb0758919f2de13722ff24f9726877879b79ff3924bbfcd6fadba5ac600dd39e26d55d5716322ff0a508999d63de9ea9adac6debab6ebf1c3c60083806eebc984b13487ce4eaeb3019d7f72267b2103a2fc165dbb355f8b2669b323e35a24f7c2064a56ea9c25cebc482f6e06490692af0adcd87990de359aa9433f7ff06387a0da2e66e50b43bec21d5ba5006aef2fc9f44f1214efa1068e8fe52054e62635045e70fc85a89d88e59e0de20b487cff75be16479b2c126321b89b5677df38a7d9cac30befd1afccd9f608679e6c52e0cea8804dbcfdb551bdccb74855cb15027503b4a02469510fa521bba8e63f90d80620d93ad298b62a3ae108172efc142b589aa9b47a8a3589c51f979153f866cf3ab4d69625f3caebffc30c9499b0f2abef0d69e839e778d0c1ae7a6914dc37d35ba1b6beea176302fb0fb58fea0fe4c77a9777e52b6c4f7100d91af623686b7ef0dd4f4a697e1d4f6cad5ce08a4a5ab5c9d0f9814d30dbe135bb24d2a7c7ea78bdad1d32a22ee004dc964977ca847ed66ae2c49f444bb34bfef829e1c1940685635841b0f4fe74a1b7064f8a10d8e2a1d68a96c3b5bb7c42900a50b41d7beb24ad8d437953276ff4d6f6d09316bfc197d0e31878d608450391daf486882fe2998d118ff51b4709ba3ff7f2687e60669724fe12304bbc12db4843a2cd7c1745143571d6341d4eab6618d15ee947afd9eeec162f9986dc173362a762415ff8cbd5cb5bea59c21e3ac1e5aaf75f3b3b36fc7e01392144f687c65a47a77c05d243676c15f05328a4ef9a58d13ec3b6147175b036739065c7264fdaae51b25f563aa863203530f5fdcab12f1b61fcbbda807db5e5f9c5f4ff6a161e10909576795db4f105c2ff9a0de8940f1ce2ce370ee50b8de3a240abc0de45a72ba4eab8b61b642eba63b7676a14bcd6d2b73de025577d97091bc14734a69e3cf2fa75495f3ce3066cf2964a46f255bc8df50186e0992dc27fd59cece63cfc856b5aa3bd39246b550f3f239fdf2a6dcf2c1a01b169605511889e0a99450ef6b93536d4916a8aa4998f77b7c8f4e3c2045b9c09bf2ee7ad2353e40f879585e7f30d09dca69e25c45d25b57f9885fd5b934ce0d57619c1e2c9806484afa8937aa1727b26acdbe3cadb7800f6fa866d3cca91bbfe62ba6e7ab54d735f3837e63b21c67823c236e9724aef0116ef7e74a6264e5a7e1c22da9d0332edc994523e2b79561cca821039f743d1dafe61e1c8ad012a9e894bbbe9c5877e10bce94a41727adff496fef88fd24caf1c2aabf4a0bde6b88ee9bd071da5d9ba9d7f57363d4fe7d9336ebd04c8fcda009230e18ce8ba0e5e38e6f9810da88978cd68f4864f503a9ad43df32f300f48299fffbbe5535cd4cfec015928fa721635b88320c2d2d19960331ca91d3d07d9c4a3cf7ea516a2f87b6e12a70e33505addf9ea0410d71aa8929d3dabe910cfadc8366c8f76ef102f9884b53c641013ec171956c37db7025fc050683321a81e5dd8d92f63bff97a26991f81aee62113f93d845420ef253e867ba947b6e080cc9691a5e46ab725d6c176b81c99e005442b76f1fb92aa456602f9da5ba89dc7eded1ea462a07857b1835838efcd0368180c45bf89bda9f8e6c18c7af5a3ac37041bf8324fc896c4d10343fbb8c843a4a8a15fa8de1f8a9252145943f3a301c2cae8d78942587463d3a525d42eb39402eef494c3bba159fac387c3ce17763cc818712f68c29e9d1dd5f6f4a9150df7feedee72f7fba1fcf201480741c42ac968a29f515283f6e0173040257936c2951415b5f5b486dba25266bac98576db273451cd8ea0bc2f90112d346696a0a134a98fff0ff34228cfd5115be91b6893c713c860eb74dd35c5fd993135939ddc8338f9bc405469055671889a35f6191385fca829a70a7273b45b8f4e94f18a24db3e32e1c2e95b87d7f95fd9522d3d451cd2466533810d871694e03af56293ffdcb7ab4cc7dd29ac7a431df3e4b1cf1367cfbdf456e753bb4f79770d6a1d7cfaf6c4ee2ea01bcfd6b68d4041ce21fa8d1ec8ac792c40e0f30e766cb4c12367b415da3b35fea5d584d645913c5ca2a325e36405a8318d26c2fab0835ffb031198bf376f77ea3170f6be2a4fe5c0b25f98473bb3613245ca6c8ee84c1c79ef89d6f3dbd6d45492f7972f59dfffbae6d796657c2ad329aa31b8e9c7202085704786989a7160f5911d9e0028d6fe2a3ae05516bf35284968d7afb1293ccdb85e63e3ccb9b78c21747d7d6b76a5a0a6863125ab4408cbfd655398ba713bba937f3c8cadc15f77db400024238b3b7267c0e2e5154bd3c16c8a4dd1f70c9f4c41ff428778ae10e717a8e03abbecad51799dcd8daf9874a6fb13ec0316c0975c28f40be98744a268a97c888e07e3c258f204b9572d7cc51bdeda70a5bbd85e3eb4d86a158cfc49593bb93ab48cf4b33467c98edb1821ce0643b51348a461b5fbb07fdbcef13f84fa1dcba1c1b53fb903b4de1f7aa9aa5d4cf73ecc28a1b6835d421099301a655afbd0b65d08f1552f466a8e49cb9667edd4d2d2e79674c7b73770fd80737b3a461267e0b52f73d225e98746b95fefd718572393781211d8b6174e56af2e3012b2a20e591a05fd25d580f603854677d76c71c1e17c71c8914d0fb451c07fb3e44d85211752ce38262846ac84da8884020a014fc67ac00ae0eae9b126f858ef5df11da73e330490ce2d19503de686cf3310d0a3e257f90e11dc2a44f7a4fd79f4179b6fc5f2b4655adb2e3b944cf16fdb2b08db801871c13ebd34bdbd4f9cedcb98cdc5dda22f68fb23b95d98980c420c1d166d1b5e0e231d1b033ff3b04597498f6433d692e74c04f304468d392731902632a52a051e6b7b1d801a6b59d8b7ccc26336f437bef2efa83207a6a0fc7e504617e357ccd6ca28686ea58646a32338e956760302f29da2f6de8a121800861660d5a4cbabdb0b72cf384af667873504e9b8a99cd28696f9a6fb2fdce3f99e7dcd15a99cbc71ee421b8d0fa5b138cb2b47c083aacee20ff686766c67d676f4e9e121c9d6d4e238682061cf269fea0571430c4afb6febf0e68a563aaac58e3d1d5c8b4c9a1429de909d1f73b86491069fc342fee583c86a3734f33f7b2797c82f3f8065122cc7018bada990313d7672e42ca12ab4990ac638248410ef1b463534ae38ed13df04540789349cbd91fc24cd65c519d81d4e040637c1e1a5c582b3b83c90ccfd1eb492aef9ab3369ab47114ef6754288cffd2fb0e0c1d4a801d5ff4b185d03007c4779e1c555f0459bca4fd66b234e9fb55d13e1c71042f0e879474e6379cbc89eb5bbfd335c3bfc54a92b3a608b5b2fe0a4de1b707882a3c69e2763033e3cc275977250c47bf9df470fb3a1bbf54d95b86424278a47e0f55f5d732c206f75316a184a24c5ddc40c9f8c26231fdb8d22cb83c0e77b915e3d8ab5ffc04ebffe27dfe1a032187add662df311f6556b8085bd437c28a5c35902604ba829790d10bc4ead444ac8e29338c3c80de7cb8e2868600b13306ab87f19ef2d1e07062401780475f3ced4b17a28c32003bed9166e02ac46008eaa4b3917a417c40fa353c01b7baca0f2c6e3844339ce6f2f818a4bfc80b9800f69d9d098bcfce7ec36bd1b89249a92bedd1ff1bca9edb8fb498da9c0978cb3b4bdc253764cf296981b8ebf6ece6156f2c27213f290cb3a443090bce7f2d83b5609ca4818847e40b823ec9adb34b524eee397627b92a79468f996f09d4f23a96238600cbdd2fa2e8835df91f9e835a326a33176a99d8579bcf1027152c966a704a9dc82cef74e361ae4bf4317856c8a9e725888ae03541c8bbf4ff5655b9532d9f7958e973bc4030d22addd698dfe8f4522231f0a16f9d34765d13a6cdd0b0f0942330e93005564189de3700914d9830f29a7734a52dc2a044466fdddf8e8d802a913ab3c89b8be2c510938659658ad097502e51553ba824fa05b7dfe14831ffffacdfb7031d93fc5920a5100c44fccfb9d63987b3a759b29270c89e71c55ffa89f1f6aba4afc9250c67c638f3880a3297af80addb2a703ea42511d384708dc1668457096231eb4db5930e15108ee93b35f1ccc137e138f0f1ea7557e194242b6d041937e556ab43c79e522ea5c1481e33e2bbe9a5eb520357bf1c2bc7935e7e762fe3b521b8d4d643ca32d0d84ab65def9acfa5a2d6674432b14ccbcf7cefdfde7eac29a53e1bdcccebec37dde5e8f123a303e5d37a53ad228097877a061151bbdf1a16094ae4170de138ecf7c4b05be4424438d0b0d7569765c185eccb7a0c8ed66c235e66861362896b95997aa2bcccfc9982696170d4efc6e91ab3bbd7de6952bd5b6f1ac1ce1ed12c57796ecbe87b5edb47546ae9d3bbc9fbe9e002e026131029dcc2a5c2ae2daa1fc0a6e6410774ebc45fb0453e6b3468d9e54f143a17200e9e657b8796c90ffd8c915792cc5230e1bf31c18d089e143acd6c6fa54c2c4b4e132039eed0da0c33a6bd0ef370fec5719bc6637d1645bb106d5a141b432d68556d971ca1db1f3a4c9168e768197df2324056bcaf1bd22b53dbaa2c490d59bccea73555f8a5fa49340a0c9257a5c8e397b4a8efa0753ad46e68b7435c21e7fe4bb8c5da4feb315515ab3524e11e4748a03173d3178a54df6f9ecf95a27a2f565098de310edad520b517cb91e111a60e0a1d02b8e52532585560218b8d2c10466f738aa3c6fdf28699d77f31c32baf030fcc01817260cca93235e9a1a2560b28492e1cc9974825cbd5367609a6c7aec5ed2738db86d2a474d23e2be06c65f9f92e1db5235a6a84c6cf6a1ddb0510121173680e25195dc82bd9f525006e66fcd7cb0968f6e7a2d811d96360c137027dd0141f47ca3487e902f961414b2780ec9c84632afd789ffcb7307cde4c5c801ecd34f4fe9656ff1cdbed62371503fa7e59e5d1aa4df7c5f7284f13b5bbebc381f75d4f8aff189b52c4e1a44271403a2819f95fa10463cd8db800693589d3635269166430924699c60b7df9e602577911dbf97b0a511644ae65b51ac5bd3b010fa7af4a98f9602079e3037508a95f0db0594169db4f0867418c80e5cb9dfc1fc13ec5ce6eaaec63cf6389c19eb45e803ddb7dd00ee95b7fccaa32728e5733047d1a4156d78f38c4afe07ad8c21d0ed9035b40d4bdfcce0fde514a076eda44badb074278e0f9262732a27c5c50660843b309236a696d10a3786f9ef72a25985a4f8c7fd	2	01a2cc4b-1396-7470-8dcc-980bef0ea8bc	\N	2026-12-31 13:29:43.711165+00
5877e6c3-136d-4cea-bfda-6d8d5b8382ac	default	k3s	{"kind": "k3s"}	{"distribution":"k3s","version":"v1.32.3+k3s1","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":"9a8ad397-f7bd-0692-b218-ceac80f47df1","version":{"version":"v1.32.3+k3s1","channel":null,"resolvedAt":"2026-12-31T13:30:10.224888979Z"},"settings":{"cluster":"38f8d3fb874c1b54","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"5b66a81fbd37891d38b4f82815e80d571e2776c17ddc166d99b0447818c656a2","stateId":"19fffd4f-cbba-4024-8cc2-1231b33828fd","machines":[{"id":"9a8ad397-f7bd-0692-b218-ceac80f47df1","login":{"address":"10.213.0.11","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOZ9U3F/dUNj00b0Urn17TcnlMqoJFFgI6tJp6w849qA","pool":"control","role":"controller","nodeName":"n1","nodeAddress":"10.213.0.11","adopted":false},{"id":"3686e8e9-b901-d22d-d702-5ff6cb098ee4","login":{"address":"10.213.0.12","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMKdoe3fC8FRK2C1oSv2eZRT6aYgrtc4ys6992E+lpQK","pool":"apps","role":"worker","nodeName":"n2","nodeAddress":"10.213.0.12","adopted":false}],"bastionKeys":{},"unsettled":false}	9844c389f88ba6c2	\\x7156324f46d97a173e02b5d211c657bc3e7dadf23b0ab8d759966a47f6d901f41cd352f1eb9d950e34dd84dbd7332a25bf23ef1c270869a2611cdc9fe2f5a0ac49daa7894d5ee8953798fbcfbae9a3b763ece198c3ad08d11befb54e35875baa3d024a13b122aeab01fb90878fa8ba85d70a4b07e469adc0eb9279c3a39d256aebab6d643ae1373b2fd0c47358c26fd6199263cc5d2d35b563f587dc223e844a2c727b02c9e8777790b08889da90dd54f16e2ac8147f77d750f3dd0ef8209c7a80e9573c2bcf611844667c10ed24471370476deb0f447eee30a7a9ff2fee8e5ef50cc57b2addff7cb6dd207333e2a258c3e3dd080f035539bcc932cc20203f76c572000903399f0d23321b6e3225d094f4030ecb8676c3a72d83b13edf51a16f92b8fc48ca2ba03defa61cbd3df30617302cf4d107c8af3d0d0738fa46757f6efa6e540d5c52f4343159f9aa56ed1137aa44fd6aa35963666db6e135d0b246964e6e802225398255cc9fef0fcb79166788e75d2449719929f98f9143578a2019649561e802826bc046fcc8cdc552d250983ec9487beb9fb275ef8b8a737669056866bf950759af70bc4829dbb2c9dadef2f57d6f494d49565af1a3d1df4a4dfd27ef01c0ecc35466f27c5ab653e2cc0b111b2805e40d3052e6e2669f9bd4eff9df9c09ffa03f5b46fc63a9e17cde49d8be8bd6183558598a816df8746ee5cb7b35d5699dddbdf16768ec33e80757dfcede95c5de8ce404cfa33635641f80e91f89c5ce29adfb27b3db5a33cd25711b559bdc3e5b9129fdc63a2895b7cc82099fffc09ad044005e74834bc1b43648ab14296676e9c5ad545e930a4b4c29c8742f901880da885493e6f9223cda610af433f53fc31c9574e212cc4b345c2f749de817b1362632d6f810d904fffade256dcefcefd7005330efc64b2de521be59d8398829b6e48e1d9479eb4df3073284426729f8a9cdfb3731f4d225a6fd510194cceba4f3598e5ee0e6e5e75f4bf9a8c86dddf28a8bc33843b503b04537eba300cc2099bfa1ed1e4db2eb9b734652b6dc6317ff88fe438d8d51b2159bd82b77793744c7d759469c2d261a40aff9b19d9c6d0a8598be016f46d08123123f019f74e226536e110c45dd575b7eb69dd65a2bac999650c597009062be5a21a77e21488f1183d7259244243195aece12eac71db96dd127dbb2bc4ecba7b50e545eb18c887622dd22819ee1712677d7c62b1f886408f8bc3d99c09c8c18c0de3530d0c1e188ae8666558b7b62995a277675fa6683db6ed94db0c355faee60800298ffbf0347f733d15537ad7e4fa65231ffb18248e5833395e7e2abb5bda42da244c61376379f606e37a0f35a8988547feb753fbb05ac504227eee0134fb5a0e30c985b7c90f029a65a805c63bee9174526e008e6b09fb908041f11be9e396cf172599d39da0fb76785baeceb4aabbab1e1910c29a6ad28afb6d0d036089821c529503a8c92ccb58d8a4e57adf8d17686aca457b3ccb07c6e8bc06cbd924795d8950359f4629b82cb21c58ef96a56b8d3b1f7e2e59189b23b025421b804e35c4885362be599412c6dddbae020065a016c29f9f53e0241783fc35043a0448f336a11ec0200663f35373a3e94c339cdf677c545b96369fea5371bb10b086e64cdb81efeec6021e608226bd29e8ea04443482f76ab50f847259a47560eec1abb7ae901cb0da061a0a75bd75637af7d00201aaa4aa0e64ec356e8e54c4453a71e4f08076fdbf81ed397ca822ff706ee98efca49989ebe72eeeda5ff265824718ec0b1139e9c14ff417ab9850cb3bc4daa82630e8a30ef29d7341ef017287b350d70924884661dd1afc38081a437b2f0c48f29b9bbc0470e225e0d5c1bde2b45faa4b2aa03b5bc18fcbaf03f27b8efe36f95b5103cfb15d6010a94325ef4900ec8c86229b8249c8f02fdc74021dd4dd54d329278cbb301a943f7e0b336b714cce98ecb8e7f0e5192fed6fb35bf81a7628a4e7789b7605606f8f833af54ac3676d2292d15f4af2ffeab6ea29a5ba52de92f908fcaf01cb0837cd21922babd9cde5f74bced5f5b8259fa3a399de1adfad0918ddf3dbf900d196bb59724979d705547b0717470ac773227dd47d5be6ab1c0dc6e7c84e2b8af39342b350f16b84beaa48927f92751aacb5fef518414b98fa8db241ac7ba8e46c1785616a98787250717da7b3c1af2797a3176ae28469de0192472d500cce6a003db25a80ceefefbf1758b66b644b6cb8356cb169095ecfd171e993fe2537533c3f33e7da6fd188b23aa52cfa25b2eaa847b830be06a2b9ccee3791ac29ed70bffcd19c628f7055704bb01da576f604f585135a5fdaad7c537c4b2a464f90aedc4e51bf7181f5214766887d411f7d7379d9cf23af46459d1249f4f525e5623d37addd06aa8d78de44ed2796da62f291f7c2b0e3e48e2f8a24f64d929de547ad05ec9dde778a11dd349da843487e91cc56b7cc867aa7df64caf495ac04c15209be34e26831d4e009e88c11c99256ce2d08b05e868be259e7a092f92bf12b36e15e66a7c46dc6f0c84d2a97e9f85b73e529bf450375b1282beefd9cd244f37551d8ea13cff7bb886d6a1476e4994706e19c8ff566f30fe67b7241f01e472b555c2189e6bfa8ef962eadc521168769232bbdd7f696628aea8b8639139492cbf90c66b545d2570725eaa7e750742ab41155e5909b293f260ea32340180afb71e31c957f95e9f3e13fa1831411852ce3e2d4b0a7a000531d20448e1cf8fb1c0b5f42524c45d44b5ff960fbf0c088454082cb28b6a5a39b87543eb2e336ae6c3f58716b7ff0970839ff37655ac784f5ff0823a1537df3e61c852a3f86b0825f4d9d9ae709eefb0e431bc5843f001e02679dbdb50389a20922143dd2460d3fb2399eb41a377ae0cd1335b2c214558497cd73e6ba77b80c8fe37b0d3639dee8964ec66b9b23e3b0730fb41b9159c91997134b359cc9548248e014a9215ed5c47b6d6adc5fbb31c9bfd6547591e59cc2f7c13ebd433351b97b013c00c977caf7cb7c71276feffb2eaebcdbd35010a4a822f56ac52b82a85bb6eb98f180caa2a9e16267f70d9edb08788f1d1a28cc896046f2ab7b7646b4114f32cc65063451540162745037c863aee731ae62b08782244118b8a6c3fae86e177ba6a813ed518321fa90905a2534a7f694abe82018273a2b05e2d3dd8fc362ea4fbcfcf7f6daa7b601724660bf196de16ee594d6fad01892c7100e4f046d5ca32a840ad2dbed1d393f5745f3becbd9aefb51d5c5c81d26bd52f13389896be20372dbec9c5a0ddde25a608c22ff9bee491bac6ee2c61fb92d89ff6482b3945dcd25974aeb1d315dd5c11d4a58614897ada25895c704089890bbf9e37ab0518d0da641ff54559515f4706e05a888d631a8a56f22d6cd109b48e2055e3fb5c1504bd34f20b01fdf43d9bc8e8d9aaf69ad2ba3b684b4deb57da5ff4baf14078f5c62f3c49d81ab52ba0967d82e8827822e4c7527325734debc790fe6d515e7d5360fe8893886ac43defbfd90b6412522cc1bdd1fa5a30004cc50104eb7f3a2bc71f41f922422d5428c081b3585268ad6aff10dd6fba54661630878f6ff19b43f9c56e647210ebd20b6e3e7bb0b49364cc3a5526cea15846613759d5c3055a02b12e8361257a84743b0a570fe6c2ca6b28f2071bbd3e66c3f93bfa9b59d0c1f6209b998793dd2f2cbe80a07b4939995314399eed276038731da0d7701f9a1e55acf29debdbcc905df15bf92406bf676cb9da4f0a5304895ee98574b8daee6202a3731cea2e991c122f3218d130666152a8cdc6ccac8831c42f49c4879595b0d7180990636097f42cb54876b46e31665e235a388fb19ef179b27a6eb612017c8739839638722ce094ebdf8d6bedabc0c0c1cce0f83bf5a67f13661c674f84b39b1b3d93153e4afd226dc0baff178036bd7b8ea6c82a4fa04953abfe575056a233fb97a679dde63729a13bebd8670510e7604b737d99e2f9379990be141feec75e0f859042c0031a34854a810a1af6ba01309c8168ac72b8c8494fcf8bf120850ff0b83a46ea0b894ce8e7e174794496cf23ee166a12afac353aec576719c2b16763000433c360e00e27a33276608cdf58752c0879977c5ecfdabb06cffeef2128578120d80267b0c1055bdcc5c5e0c766a63daf495d80b6529cd778d1ef194e0e01d963c3ca700a1c815255035c7266a137f09b8a2c156b52bf0a9a4bc6cd1582bd7eb8113023c34498e4823a59f2104639ac1d41a9b7f84cce949561a876dabd36405d31d9d4ff1c32c89216e65e60b4e445127f55b1e4c4fe799bbd74ea90a0ca465611c43bd12794aaac98dbd8713984a3ce72d161715c6d2802a3caa0a7996dfae08b6b47d7bc13244b48dadb9791fc2d363ed698eef84aeb728a1fa4248a0a0f005118971d4aa4ecd8706dd48486833ac059b9bf771317e059089bc5994268cab2994dd0a74fc7cdbcbafc9c5763271f7a432469fc07fdf780be88f68c2c5f4de21fb568ac0791158e1a3dbac1ae62491cb8032b9b42785b7c318fe48f6b0a08d2ea66d1be1994a8854017323665e50e7b051c031ae0343c0a1bf064d9ff4c36ed3a4a181549158ca580d0edc45a72fbd1984e60a660a0623b8de53fcead942000f524ffd1cd8162bd76df219d0ee773ca4d12677f36909d9222f2d4c8739de65e59ad23dafe096cafb062556387a09bff33918c3c593ba98f53e04d523e3cf873e99c5396c264092aea1a9255c6b3fb7ad75e22d9911313680c356dbadec1470b33536448330ca193bcfebbc653ba6ba9eedba26352e3688d41966e81cca753d69dfdeb46ee1325e0292d37981ed01dab1c5c019ad97baf2648dc2db214b9625e604a176159e3b21753af803541f0a840eda16e48cc2cba535fb9a370ccb8d45b09fd1c8d16e8d28c3974b5fa64c75591913ed1729347f3ae967810f28a53f9c555adaa5c6ff2e501be4060f8130be8a66d5d69531ad173dba6551b0d852686a634d5eb391aba118e7a98d598fe4bd95c2f9aeee16146ee3f3cc078a835fa14c7b27b2a381803fbcfefb5af1b3d91948aa2419119e2929b46cc7b57157e4d2706691471b153acf4276cc74e8690a5e05c48217221ee3155e91d123af6cb0bcc5e67336f2acffb55da59bdaacccfbf94a9547e6c9f055f332ad33c2cbf07de990f52080345575c6cd80e93f44d1403bebef545aa68cd1e72ef294726dee7b984421dd21e5eb6e97666012831e9c322223871b2dcb81c8f2fe0a26ac42196514358c7f4c724aa3998f79f0dea4209e827f74bdf71808b244f48c0903c0e3ce0546b267a4ad8d5a7a26ec72f9e9e76d42d5cf7bf179bc71d2a2bec156372b6732d7049ba46b87914a765d37e31186fbfe13c354bf0eefe10b5a10a4b0d75dc99fa394d2f1ea10c38f2f859dd34935a3920fab9e4ffaf7d734d756ff0d079a5cf3565ad983ff0b48da22a1a49d3394dbbb652655027fe7ec571999fab5fed8017d9e8a1f88c9fb43972e02e6eae70200e21f627bf13db89af1c03868754686b7ceea261659f55d0169d40075586490f19a9f49d4563a60023d9d22f757f76fc7382238873c688001b13d43d43797696cb50d86b4523c51f9d309450d4809172a9edaf02fa410bdc81013d59cd332e1bccbef83ce749ab8070d0c67f8f93da5da477d89f7beb7f45b1dbbbed287d5a85a70cd8c9974047c24f3618f59abd55fed7dbc0bb1497d02cb959420ed7257797f2fe42c0d5dc91d94be78a736c3ed43cdedeb4ab794b4adeac951990c3e2df115e60fb88d8bf37777431986908e5232c10279393cd3b46b0665826d3c3e0c2a1f3971b34a729e35210aeb4f8d7b917b41d7425e15b51b5a0843d8ae42578adc001f3912cbf80884b22c2e0cf672296c21a5020b73c7542aab7ea51281c79e77a06cebda6fbd16a7cb6c4b644b165c45150af3c8940b039e39871e21a57da44e38cd0e0364d7b6eba405b31df4e8d3cd040a58236dfd6926da6fc2400a4146dcc2c2176eeaa29896362633af9ed532e8e23c42f8e9a70e563d039c8e6313016fcb9dd2bc7f1c5b6fe740d30c7d57fc8810ffa77b803a147889e8e1b7e7f1dd6eee5b61903e15cfb74334bac15deb256a2f990dd29b0c7444d8e9ce71a8e9b02b78e10eefa7b2a91d7430afc727f3997f4e7d5c4306fd4c42314f36bea28246743981348f4b92da600e5a98b34333f55a719c74908d8736d8ce626675e6db36d13df3363e0446315531421a95d12382a10513eae6458d860c6c4a9743647d0a21eb482ebca3a34c71abb94d49bf6a2e46fb619332c4b1e7f6918092d5148123cf657dc6c54f399e7c8ccbfe375d9ecd947958f9eb511e056420084d2116c7be839e9d341fbfa7643f365840b95532130f7aae070e8e8c0f45f51e7f40ddb7cd5be1c5b4e0f4791f6d8358c516731346919848beebffa316b0163684854b5e9d9a8133576f38bd6dc3226bcd140e22e2de20090f7e1adb2f5f39897acfeb26ae57d71b56737cc23cda2da2280ca2c7679e6fb19877ae5d41b5f5ceb741bdb93e5cd9db28a72815c804b0777aeba64ef00881b1dcfd47128cfea920c523e6077d2b5428984fe7143b22e9dc39b3e94613b4e91bc43f486c588391fd94842ce83adcab5ab6a8b63492ac3c3a5d68155ff64be58bed8eccb8335b337619da21479f5694053b3f6d4e3c856653cc65d1847aea23872e7b1e42864373218445f849535bfcfa942cb39cbd69e0132c50eb2c93e8f50aa1e317c9f987c5df8b1bc64e589a55628235f87665143c6f0c7297f456dcdaa493c5681f4515e4e14352f948010c08d4486eea2f7b3f150ea863325dbefe082f0fb921b3374763c466c2f245af49faf4c8a68b3062152de3cf49979b26a2a293435d7a63db2ab0f6a14862ce78a1872f6cb0c2278771b1d039ff7ec5fd150dc3c772aa9404257223d08236a8f5f3f049d3edfe3f805b486a84c03b1070774eaba0b6a6ae4ff40cd9eb6f1d98fd0be9c85d36e0444f91f332c8fcf0002f49fb1f9a0c1e460f2d7a0191ecd41e0c57e52384958643e40592a0838610ac6d873e2843d71d057da2ddd118670c23bdf85c7a2ad44eacc51964ce2df298ccccaacb06d1e36a3a33d9c0b44628e39ca34984fb692c910e4777524955afd33805958b076aa9227a87204130c95b22b0668b201a3db9172b1e0fa8c649629d421d26553ccbb3a2e666498d3bdfb6524c6f02a9cf0b07e6f783d79ac958c7706f81b79e70f97cbc74e473e305862e34ed957b18a700f2350b469ce9175a5991b4fac5607c2b941bbefd94004df559881e1f566f8e23bec06ac40001dcaaac52acf8e79fc77d6e6fca2436f5669b9e11b57219f0089c2e63f5c9e7f0bdc9299a31449293461601cb83c453f656d0e421bff5d30e4a5139005ab16a95cfdb39ba6d3bdba71bac70b79d5b3ec38f2896cf698fc8b7c5612b28f709d80ee2050e76309ddd5fbf83e055a233c53ef46f54fc424064b3627073e92875a04924e0fa9a1c9f4e1393c8491920e24e376a6e92130a435c45e95f267e1e018c8a20dfd5cb734cecc841484e8331c6906773566fe68257b1cfebbed1f37ba24c4b696e28f5d3d754ecdbcfac157d13a5f5cb58602faf0ca5e12be5ccb9601493bd7045f83cbbebd6e2b7ac83fa1d5826135faee52d3e8ffcc8da2d8dd581a7fe4887bd0776e1ce5c6809ed0cd137ee025b2ad5c906e92c21cf25ab69d4f199e24001223da368bc7cc9b05794c4de83f87e2ff0f611faade4e908f1c50b0ca58dda941c6ed35674ece1a67dde02cbacb73b6023e9c112c2f8d10d02557e1dc904ddc4e08a2a81925ceb624548f2c95967486439921afc1537da55355ea0a8b83a00cf9971e5bc954712020e627ebfde7728f71c71aa7b2b753d8fca95e6e425deda8755fd811b52926421ad86ceb5b1456a1c58b593acd5c409951716f8b40df51f8fd2b4af8a8c44acffbf9a5c9e75b06e669ed335e3e1903fc9f3f95a0b50eaa0ed97144451bb94fd02e1dde2133ab5b42c5da34c2fc0b57b27d36b15ba585cd989effd12e0e9f02ef0c26e93c3bab2073e2a8c278ec1c8b7385fca64afcbefbfba6aa504a86a1e4e98d1e91320b24757165a1a763fded2b008f304a6b7fff9c3c4d8fbe0e9586bfb4839a3f333da9ba7837b07307d75bf01d83db80586347534dc83017e1d55642505a55b021d025e5eee26ec8c634419b41c8fb35c348aa8ba55b2a283803c62051d02794a1906bda66f7b3d7c5be7840ad0cea587f29ecd9b6d9131c130fae81b08073d646daa02696ea41ddf8811e55abce955c42b2c36594dd68725ab6f57645b940dd35f48ad78c6fb176d9690a1360794926688c8251294125aeb04347dc96d30c006061b9782d2ef205f5e3e5049857e3432afce0628a8db1417ec0de486b6297483f20569eb3c0e41c44f451eb52fd863303db4a5ceac82937711d729cc57a56ace37667f6c713a98222f536151e32cda433ec1408ed527d19d2c81c62a01fffbff61035297f7160638b397e5e6860938c9b7798b7c9b6bc58aede7d4e14764f43a35c982c51de9a8ae46bc6227cf92605ebf173c65e0a1248fe2483da0bd4040c1c10dcb645b0775e221db0fde9d995069e1142b9e89ffc873172363c0a0b0b1c5c815e475800c930576c04e2a8d342ae546c80d877248928208f25feee6ab99b0cbc487d8ed6ebf05d4acc88a5eeb3c209359c563251404d56fe0e51e10a2d6be9aafec3944bd68fb2f86ad0d2b7aa01e01c40fcbc51505302e2e4affcb25ffc8ed4c83d719bb0a965de49c71fae1b4ad840a1d2923e4d0de0b1fcad957c7f89e0383495d1d4033978b43a66584272eefa327e14243e3332d9046dd490e3c3321e5387930c141a158d1a26093ab543b3c9c5418fea96c3e5353e5b939a7fbf90c2d0accbab5086c95dc28671015fe9d484a19cf62a67502305b93b0a234f0da30270efe207fbb9a501f5230eb809d8c6c1bcf8e6248d1a52ce029fee125555177a762eea2fe35c1b222dd5ba9d0e1efbe5f8d6c2c8653ba42d945f50d54181f0c413ea28fa98444444a8e2a1b25daeb548523ca87d864d633147c7b7709d072a0e0f493930e1bfa6be5511029b22aa4ede076b6bfa9d1d63c94e96498d8135a710a0d9aa3fdecd86b5f32dc88dfd7d711487f3e9352e909309771e3381d40126697b0c39bf2decb6a1a84e70b858721658c02a299ee8c41a45b6f171cda56cc64ba02dea14e2d273c66e9332a9ee1cf0918cd7f16d6451179d951b6e079d54106accc1bb69e57824d05292f55620794548dccb9903891ca5019dd7ec63ecb5d563878ab1f93e32cc07660fae1116ca0eb9f9ac250d99516e0fff4df74a4149a2df001bba7e9824a6bed05cddfe66eddb3163a586902be1914784c76a352213908244fa4480bf2360ac817242c2d641ad68a953b0e850ffa750ac279ed55bbd339a27ceee64ac472704b7ca0b6d9771738ca0afbd935111513c67f408dda9bf0528b9c21b5b8ca645437a955a690dc0486fa8f0f9e596699614e54d5b97b6357d8962e05e3dab31230de1b04fad6a8bca19d336400d6e8d8ddb618b4b46962d64ff08d6054a5b1d94f6431d199f854f6e6d0f323651cce86b16505b64bc558b32a3fc75400e665557be29bc2a759a87d2b1f87f9e8a071ee56d5a99c6e8e94914e62734f3c52e28288914c75161d1c5632bc391b50eedb1b41a3b04442cef148251dd5bf95fd1dd8dd144417048b56043df09c2044b0c07b1d060a253957786e9d26f4ff81fcdfd972ac1bfaa01afd3876d5e077709bb5a563bca26d12e6a6122766b65d11bd734ee235ebe982aa87baa77162a2c787e4f17f170e3975bdd8d6ffd06d32a04db6905e6a37e4ab8666a1a6b89f7ce6cfd71dad9033a7af9c14a5e3d8bcb5b8d9178476a53790cfb618ae188dc1dfddae858aacbcb500d60f61bec78a0c8b2b4282b8620adebb85c57f48c20ee48c2a341ee6715c39e6d72479a9b07da947b7a6b659a130915048364d4712fa9ccd2851083a339d0938f3fba2d73d713b0dd664955692285a190644eac283e0800a2c6d221ade2b4829bf232b2cb554c5b936eda8f914bccf1e1c8bf5f26a177847c2892349f6dfdc59a279fa06f1a73b3731f7a56ef4707cbdeffb0488ea83800037536d61dd8fddf1743633c3272603b51bebf322a97ad9061e4f6024ba6ac19c42dd3939b0ba2812d4a8ebb02aa4dd6b92ac9da2fc5063e23b8c26567fc9cd49a427fcc62fed2ac8babd839264db4f28929455dee26c54940d7353bf5e6afa3507f1345d5780c32a7e94764324ac157d40229cc2edfd7ffb98d5e1df2a43cf721b73026332127e2f34c4e6380d4e78e6651ea81f49f097d7d312d91d9ec2bcb9ff260948ec2b0f3a8e7f5581419d14281c8f782	2	01a2cc4b-70ec-7752-bd10-8d21682d5e93	2026-12-31 13:32:14.828192+00	2026-12-31 13:30:08.856899+00
9347cc5b-e630-40c6-9258-4af9da334cf0	default	rke2	{"kind": "rke2"}	{"distribution":"rke2","version":"v1.32.3+rke2r1","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":"047bb2e7-57ef-1e6d-c799-5fbe0b25a86d","version":{"version":"v1.32.3+rke2r1","channel":null,"resolvedAt":"2026-12-31T13:30:33.365378384Z"},"settings":{"cluster":"38f8d3fb874c1b54","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"ab8451ab78e8e4ff32a69dce01fc8186af0291470f152a21621c9f40991b2b34","stateId":"4409febc-f8ee-46db-9f3a-603d6f15026e","machines":[{"id":"047bb2e7-57ef-1e6d-c799-5fbe0b25a86d","login":{"address":"10.213.0.11","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINNh7NSTuBkEkdZxKA9BEblK6FWVcdqw/T/24hdAOcL3","pool":"control","role":"controller","nodeName":"n1","nodeAddress":"10.213.0.11","adopted":false},{"id":"049b4e6c-a4ee-b98f-1f64-3c81714e44b1","login":{"address":"10.213.0.12","port":22,"user":"ops","credential":"lab","hostKey":null,"bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIInHLVV6JLMKGja5PvA9s7Nn2xOvQwDWOWp3JDLxTKI8","pool":"apps","role":"worker","nodeName":"n2","nodeAddress":"10.213.0.12","adopted":false}],"bastionKeys":{},"unsettled":false}	9844c389f88ba6c2	\\x81438c50d38862e54ca69826d51f04e83b85739289559daaad8a69105fe1e978c12083ff0f71e525ced42c31249cbfd27d580988037b2d1da3d17b58c4be2693c7a19616ef8ee6e205879ac4064260b882bf5127a04a2a9048b52890899652f896b19d52143b720e4c4058fbb7eb31d7b30f702f0ad558934a189f77acced7332ed0a9d6311c67094104eb85c83599003b3b72edc0637917e1cc0df86c62440353c8c6184b90ced12c796777bf22d9365f18633874503cb3c56e3886d7add3770a42255095ed4e7ff48aed1a664a37f180f8ddea0cfe4a89fba106894b1e692ac38eddf5c3f00a62986cb787b772f65bf52d828904e86caf469e52319fe2c2a241f93eb5870fc8d1555a29afb1ce357007c81185016693f455bbe3cc61529cd3c60bfb0def94f02247b9ea3d7c0f550b36bbbd30a5d83bd830bd13d1b15a6a9b8a690fc12bcde6f73cfc67a9e1baa387b6d6ed9eafbb5311676842984f2f0cdca3c045d40c08e23474c3d480365892194ec237e052218c1c45282a1469f91e8e339c1f6c59d7bf55eeaa5bc10ed1c18614142b3f62b13f2af4f52fe48467d64b81e28e504e319d57ec09078d616b7a8601f5cc1427d08331504105a8c0bff612d8fce3cd7df1d8a2a3b3e827b3a0b671848e820ecd034398d6c69f38b38e0a9905052995605e8c66270b68937cf62537b03ec2a621567e28731634fec214aa67d5a981a4008e454cd911f53117f5fc16989b915d1c51224795659b95c558138b3bb6e343d781d87e7464e0c25833e21cc93ba5dfc77beddb0132ceedbd485e0ebbdfd72851fba0d12acba0d991a068e6d979ce7af7ade9aef2cfdceabdf393e5cfb600c747d9a72f61bb5be7896c549a64140fba16eeefce14d974889a7a638a6089398dbe95b02f77ee4d11c16d672b70c4a3dfe356fd5b8846c1d8a1325b96765bfaa193e01a47528cef8ba6d53868100820826199b4a401832552db41639e62b87beac3d5fc0c32e740c771d3a19d01deb5a1d934fac561320f793cc0fc55b855f031cde4e3c61dc1b9343bc3b83066b47e5453cbe9d6918af5ad018994cdf27dde7e163429aa0ea1648e863104983f4e6b741aca60596a04394175c9bbc46ce204605b5784ae84b8da1059cc2fbd33f54749208dec3ff9caa7b476a056011cb204c49019ef136c81ec70d6ee0027e5968755aa63f5bfe2c570b0aa8119a0640c3b41b7963e6e811ca5c0c0c5daef3e647266ba58beb86034c7324b63636af37cdba987a4e8b9499934e13ed821d45ddb737a2e7050b359386fc41eb7e672d6857094cd2dadbd8643e1e5d7f594c8cb014d6da9ee91728689f55565138c7ea7ae8766445bcccaf4403cc4845805de1bf844c10c9f63d1cdf6126033918d93b1978757d5069af18714cf11b2af942e68cb7bd1fd71cbc2ed346fad2435854289bedf229aa08c78de89757f70de0524e55124d01e6933b0f4041b2611b6b80c82c3c30ab4945ac28964ddc1602c8bc61c7985fb9c85379ee6a436e43ce1c93674834d7cf46a326fa58f4300ca815da4f45ccc683a9c51cb7ef93aec49a27d14d073d74d1fb47652d765df166d2a24f65e0af38e12e233947a61e863c2acd33f1413b0100caf95a11353fb72c46b726f8b23f8b41fbe3f827c6224636ac129b9f20a75966a0bc23f418aca300ebbe6e77afd6e0188443dc66a7f1096e700fb1fd8878f84bb617a84721e59ccd80f139eddf4546d3210bb0602ab23cc4782f8b562dbdd450ae6ae698020642b779d09ffaa6dcaddf0044dde01cbeed46716267907bf4786ae0533cb4dd63e9bdf1afdf6f824bff2b34e4a1b8320635f0273054bbad3d74082d76a61b33f9e064a39b4043ee2de5d5ef4428c5b3a4603d0061b7ae3bafdd3da8992e514a1e41b17aa1534888176269235d47dd4b2349c38964956c6d9570949194477c5a8fd7207caef66542bb7561e5fdbc66a6c4ac7e0a2793c000c51c24d9be723c1a735cf1fb5d85d1f7ebd6fb90f306c9f7f535ae31eb7f22d8f13332d6dd6b5eec8ca624658a24df5a3aa1ea640707c1fa9c61868d8f4b5a0ddb606fd4cf1d8a4a598b286393d3322cd7c7589c20548a5fa3009389e6f1d9bed9a8d3f8e400db37583c26dd388e8c36a417f31fccb0148fffc24ef4841c76452c90511a4847471c86bdb92d6352063ea960d3a011f52f94d9612c05c557026bf4bf939d0b60e525ec8bbd5c59cab2163f8b18a6d640b0097c4ebaecfca083e808d6232c7e289581caafc93408ba91b46d39402be8117cfc9dc22bd685c83a880ec5efbbd51ee61e50024883bc8648a9239f584a3d99d8ea73d05ea037ba299e46b00f84c15676a19e258c17dc274a2c513c80580d632abae49f00c9ce0fe1f315f0b36cdd4904707f163eed4c0fb88a847a9770c9f5087f8456f7a91d3eac75b628b219f1101a2a5f1833005980428b6f1095c9072029b1668fc882ee16e54a8499f592024a455b214b945cace44d8391b46ad8c2350d21ee66ecdabcf15a52538994d34f41f873b88832d61d0bc1e19c3b7cfe407603ce73f429f51fd83b2a60548193146a96e11335dff8793fcfc21cfdd272fdb303a7fb291074218329e071ddc4e94f6dc65f2d991bb96d5c4c087ec38e0c204b1b20900b1f6372e27a5c6c28449030f087a01fb218253a81b65dce1bd118242ffe33276f7da4ba546b11c9e3f5c33f2b2ef1d74cb7180484e8ddc42e7ce06acb008ac5d0648548bc5d1d12ebd4802c224e40e48da4e4dd92cce4d8298a7613ddd2b800805bde289d2621b24fbdc1306d19c0d64c0d732cc4c36c8238c8262a8f160817ba78da8501ca921a311e97f478462d741b07ded80128a18d7960e7c20d06c5c98efe978071fe9701fb37145e9663229e1840ee326a3848eb075e9f935e988344b381710acf8c0073a5eb562ebda06879bef7c542ccbfc99f02332e35a4eca6a9856965bd98bdd2ca9e20bcca58d9533825a98ed8a501d2ac25db6421658366aec3d6a407de45aee1597202e2baab8c76b2a28f68c76c740ce4b5e6815c2dfcbe3a19c64f34e54684bd662421d36a247ba7ad6bac7ea32dbbb9d470cdc1a9a35eb65ecb82a612da2c5d7866cca364bd7c1cc823a36a95b98d931abcbe97a955b6da87aa455b9e17b533c04720d737305e04457aee39ea8d4e764cf8257c2c6f745a8f4d73cadb65ae8b13b0ecbe33c72a13ebddbc7e37ac5d4a03c19fcd0d533cdf9e05e79368fdd0c7031069ce7b6468a5c03020df7859b63c4b535d3e0c5bc62d96e5d5977b1bc3f7883ea26d58b471d22db138270d2926ff3629c3b6677267cc34bd9fab45cd09cb399411fce3ad8e4e6d3b6ed58c67dae48cadb313839a22816cb7c73464c00f8817f2b886ca589207603e3fa2e48d5417c8a86574dfe4bbebff59c63ea4a4e33818968cd3b1523462ba5fc19dcb7e3b91acd7ff9aaf33fe78418a4245f0600895cad55429bc9f07960dc42d0fc0f0594bb23cd9219f28b3bbbef0ab550ff558b76bd51cab09ec9aea0c62e2adfb654b02ad78c3c3df5329bce5620c6f235a48fe30bcef321bf6c53dfaeaa2c55647b36a90215bb2872bd1ee510c23d9c4ca784f8f9b839d6666f3b7812c43c0ccceef62616a46a105ecfc4ce88cec556088951ff8ee4ab690a5bdd2b5e232c326fefc684704ef64a3c49297475649809385f3005377990e3225f2002865f7c657221a38f56b96c66eddd9650d5ffb72fe68446e26035654c6955c6191a464d7b497954c19ebc7e2dec84d713cd0de1fca7473b4100809297ead18ffb9c64a9d3264995fb1a823459ca5c113ad7975fbbf076f71dece48e25636d2efdd0266f345e3aea1d0eab6ad787d343ca9854b4e2be1c1a1a3f55f9ba76471dbb9eb11a82af48e67cff5b08c1a9563a86cf50b2d67a81dd366f5bc176195a696736c05f4be4d79ea3c274e067523c35b49d901fa79a876a6b58dc3a2f5012b5a249b5ce3de11b32a244a94e1d349eec2c8fa1a3e57583f12d7f50211c4b03b3937131cd7d870e14d17d22929d384d0f039fa247916ce83d25c3d119c5ce297a83ea480417c108387093bbd838e27bc735988130e737c81df19a02a3b588d6274f1e0542970584c71a093f73c16ed5e3a73456648a04ab43d7e2c0839fdb9e0ddb571316f5c03b39a354501c3c45dfcd8ae7ddb1b537a01799282487fa6dca7be0935a7b20f0f33f711f14fff4d666044ec65359f35b14add9c0bb531a86bcc7e7778989ba318934f24c981ef61d92904bad943379166bfe8c8667826372a70dca544e2997a7612e9bcec544e447060d794c58abf8f99a3e8efce47f98a354ad08dc80666379c51e740deb4ec015f3e44996726a7a87f0c70fe973ebd3777e1dc8b9f82d517fc0b9f07e12f5b5baccc08c11307b15df91aa1dd5492af2a354a5e124cc24fcb8ccbc80301b630654a7fa229dc9963d0d06893638d71f922a9afadfce6361779578bd7200e32be69271703ce97b73a8b5131151e9661540f83e78b8bb19fc2f78a9fdcb00c8063bc5b20a60e40659c9cca57fc1921ba34b1db10d4346b7bb14c750fe97580160b6d2c467238013e70f8d09a68d54b8c184ab561a33f9fa74fd3a232c29684b41e8beb44cd343605b069cc5d445751fc3b3b21352c5cfcdfb45c69dd285e2585f31752fb8ad59cc565697372042958a57e8f55f6ea78e1f522911f300e96b18dbd0fd6994ccea7dc16a3fa10004a70102edac65de78c42047763ac74d29de2be1708c4841a351d5fd34a9f77788a997168499c3b67a740ab92484c9df81d22beabeee42c86a3b16cf9f4a62069dfcacf1b7b9074996eecbb76a8e91ed61bc60b5b92753ffaf84a5cf33457aa2c308ead6c797c2b995522d438733670c3a8de1306d0e1377f0a6c2fcecae5f8ebc0ab98e4811f0394cc824d7b8f3bf7d093b0f9632a4c60427abe56be0119fc62c99c3c7c57c18c2254ad2fb4d1e7090c19e2c0e3a8430c63a2fed7e040eb0d036e96be706419fab04b9bf5ba77500d93933e027ee48e51cad9e0e8f59b0c9f2fecdc3f68961604205e1ef9b7e7b6bab6a1ad0e63f2eddbc13845571a94a53783e72736ef8388199dad0507d56946dd3f4d22f7be86a80faeedd34e24fa3e7b2898e1debf024b3af5d4a1e3ab84f66e9367de893969fa60f690ec08025a7a8ff6fd945ac4bc2f05952ee4c4f519a35801325a535b1ada33d0238943f479ed54ae2b189ad0bd1def0af07df91c545b878724b53f6a74cc6618112503624f8527d419034ef7347657e906a74a5bbafcc9ce5ae9515f98535ac1f27a9c22c760abfa5fc8236552dcc2023d107906ce14fd271e2c8c596ef5d90038432070ac7ec18b9555f91009e9bde78b5d7f1233b5a2cb4932e1de3b7dc9efde040a5d2ddf675d45daba3ef8946c31c2df40e3bafc8116187875e49d78b0b1f08f33359626faadd12844bad992200e92f3b329fa56f7a0be5ffba53d9a7b179618a57e2955733de5b913c0bd08c17e56e8478660ceedff515a2848a674e5654999956959a6f78d5381210b13004cc4ca7d5a3dfac1ee40e44850f7c2c9e143045ec2a8951bc4d9747ba2558336356c3e8c2df5121d5eb1803a80bcb5d28fe475c786acfb1f53c50ebe02d8b382d7e61fed556ef2e2dd0d6c7cf03265b4f2f5cab586fdb803afa5112ed70076208ab585bf5d5f2d97e02889c707e74985af70527ab2100108c0c6d97cfb5d71295ed0cf2c7121e3d84799bd48ce3c17c57d0a02299c603b8a68977dc024cd16552e04cef7a365f1d51bbfc5e24610296461f9607231e0c3f52beb06c09d12808a0c118fb8e02de1d84e29ae6ab193a2513185e826d173312204737f8fbf7a6e7a42432399530df1e85554323c1b13f566f92540ad497c562b7d09f702347ad0716a04cc357a354049325e8b6df5ce88f9f26d2ec69987b2d6bd59b0c09db4a09d7928d4d652ac782bb9b7d1117f49cfb12f832220fb60feabf75f04f6f1867f174a744d9f855d038c857d906ebb2349c6cf994534551f0bf82c04d51f1cf62994a1d279caaf9f4fedef3d66d53057620899c44d8e446dd44f8b430a241fbb27fe87b89cbfea07a694721eaaa35c10d8f9cf827f4c6d5e5b3159085fdd291f6bbf44d897c1913f09d3c1a10eac2c28877d8cbae4488cab4873791d1ca4b68d61b652a0dde84bcccdd787749f95b0c482a92d15f7b4c00853c5c1a96ab42f1fcb0debba59ff3cb629ea35f141d64ca360928064b9df015fd02feba56c18c41ed7432f85fd82fbb8138765520eb24b577bdd3143f64106f13c79cd25f28dff105dcd72653bc3b51e4babd2c865c24d8cf5cbbc19a6107464b5da5243189b24668407d838b0b926b510a37514a4528345a4c4c544e5591116be2f3eb377088981a465c43905e7812a707c31eb7ed19aa15f6a7f4af38504d18fb552c65fda7b109e60aac4d17b5ba3e7f65c5682d6b909eca0419ce30d5ba2ccc0dddaabd5eb6100f539b7ce9f8918670e72661150a9a65cee4731ae97602750bcc01e40009d5fc51603568877946be2c62c00969e42d7a6886db64aff814f374e4961cbb15af469ff5dc9675b0949c44479a44ad3e8490abd4c94168a07d9f5d001d3986061e9771cf738fa167f1b1332821a9f853c9ec7cc310df0e4581b7abd1b45f07d2e90c809e3215fba94652fe0d72aa954e9ebd0430a5cd24e05fd48be8f00dd5a1c6dc10d5977702de843ed8119ad31b4e097feb3dd91676e793dd70657e750b3a898b9fb9938e86c58ce8f931173cc70ff4bda1ab47eeb88067cb2ef1a6fed21e5f51887cebfe0c708c3e235ce49f811fdb6698acd3e28d13ef0b1e83ab7e5ace2af08d511a77b9231a855f28193575c8b19d0473e0a26c93b84719190df0b3caffdc2d498de0680eea5cf0e7fe27f7be919ee72f37241207a9ff647ef5dade223f7c71eab34c40a174770352c8c177ca6f1a253ce26cb7be6ed9d4172dc22ec12efd7a69837923a956ea94a09116469cc6cb9001902e98e3260f173997f3994af2867fa67d483b1c3e040846df26dd9a3d9e9ee4cf765f7b83a672508c31d47cc18777132df0493ee55dc98c6d26e747b8219213446ae6435b5f09199ebb72340480c18e6b7ea2dccebeb1af5b7ad5c34154684652b4b9da55df69a5a5b68f016bf45287ef6e46ccebf6a6070954008174b68fa4213a0179fa24c4ddc8ebb4c0f172941cca83e6652ccf27aa012142cdff5725276ffb9e35d66705b121f8a2e4cb1b9328bc35cfa4c02f926037a5ee7b49ab95fb21cff8b623405f5275793e7c19c88ba62520d8b9c5553f706fbc872ca039382bc7e0ad68fc46899762d0de764cf17dd1319d9845ea3eb10df78d934131a48133973cd6d4035795a8e860c85ce6ecd3dcec6dafe936f8efef0df9d515aca93eebd8111788443415841330b5f86f70427f691f3875899bdcef84fb7fba0fef0064ce64f4855aea5563c1fe5a1ffa70e3014163bc17ecca8db373a46f077cb483452e39cf3206cd0dee53bd190725792159c524f903e3c555ae577b5b697c694d5582fb1fba85c47a0835dde919cff99880a23887e52579094cf4c9793a4c5872e2979760ca5ee060bf34d40bc2a30b0e891f186a2a6f524df08e199fd82f5a93c681fd874ac3a8459945df986c40e719515a2fb2654cd1517ffcaa82b5074e6c4cbbd1c063c534f0cb2f82e3ab2d9d884b1e620b43a1e2a3d3f7e995f7c48e1d7e9a54d5ab02c85f03143d5e5bfcbf34e835a71ce1897b1fcef972faf10caf00dfbf2c46183047bb719ee6b244f72be2ff7b8cb2b10ab2a24656c44edf4453448d80479b82040b148ac7ca7aff1efb2dbbabb843e1d2f6a67b9c8080cd0f63db6195c4b79417387e3ec499e0e0524e5e6a0ff55a3945cf714930d00f346df38d7510e6a58fe28aca9530f58808e47e8af19701c7e9a8f52df02f3dce440a4c6ddb818acd78e39c46685adcf3d66ce5899e0e6f2359642a39d870a3f0f8d8d4dc0bfe503703d1384b3359415052e6bbd61884dd5f4850947a2200a4fc16e6d53ac455e0ceb344b606f7b45dedef17fca8adfc75325116144418b38647446a71da33525c750f2247965b400455304c7bfd638582187cf3cce114b1b07be5c6ab14a419f47e34f865bb18002bbb1be7fdb7d752210084d31523cac11e34ed1ca0d1296dde8218cb837f62cb030514b0825099fae0cac04ca380f964ac5f4ac03263e6b1c17498f257566437316bdb084cc76116dd25f756738d91e19b87b394424c9f8fb25ef502ec8025df73201cd92bccdc65066d7a4b1b2953127e021e740df39ecd46c5fa5f3fad9380332bab093dec907dd983f38a245e48de400a6bda07ae4a2e7cc4001e0051615c5295db6451721dc6c2acff7abce87ddb440a53b196a84903b0466bbd5814cc75e7b4425fc3952c0179d56d7f4e1025c497944d89b0adcd4ca85148c6b03add71160f9519339fed4dd48b36b3a03a0ed133d0e213f1d5904c863855c9d958139fd0c3b19930f092ca01e1b262f87452328829ce1a09258e4e19eb93811fe19d0ca6ab38348218263e91e3c74e6d588849d61677a286c922412ba9b30e6ec279edc915701fe4d51fafe382208f9b8c3f1a887448730090959ee5c8072c0cff6f2c5fc945a9c704cb3c172da079bf780ad699a50ca3cb4b533a3f9b177afe43cdf63aa3c78ad1cee2050400358ffdcf705ec81b59be36170c2f4499f93f5b338bd2af832f5a204ad7d7115773e36821c563fefe90d64c7c9da5859c031c2f42060fbbadfd5d8b05caf0549a3f291423663fcbb5dbe96aaf5ee8e5e90c92c89606aa78bec166bf9b5cbaf59d99bee393188c78998ee3e32abe07f45f0c01a83da7aaeea7b4019a76f494b924f645d3b7b13dd4339250dab8c1ada8ac51d43c5c32ef28486d29d2883dcb7ac65d3f2dd3435688c56b7c4125b7979566b60121f5c17988e7c3271529fb0ea0f51dea1cd4a7cd278bfa40a151e06d80a5fd5fdf0a2984f28e89fcd19d882fb20618d2fc7fe6e611f96392a3ee6e189760fab234a0812e012f8f20fd7c5f8f6757b981e8c0c1ab340085ebc8eadc6a4951cafb20212eb2b98c6705252d5a9e739a6260e3da5fd77c2a8959f3287b24f7a6c5c5ba981ee13a4f1aaece2f6d5e1577f5c09e918916b61ec2782ce1b050359ad4d7e90663deaede010defe1cdc58c0314b81a4be7f045b630be6a5fa2f9b608dcc0a821236bd73743c7bbf9a269d644dff46005e571b5373643bcc1fefb22138816df585c658b13a243301b7a0e381267f3597926ff2658f9ca4d765ad971f3abb25d86c78e0198882c871850e726c9bd73619f74afdf8034fc5e272f808d114a105f151648b297de0186db612085ffe86f81b7fde94d252f572d9d606aefd53aca4cd72e39ff7bbd6dcd1dd8aaf3dce40ffc8c43242cf4ff3b3066754581f8a35c3f4391bbe87b1b88bcf1170ae590d341cc74977c816588bfb10d0cfb195b47b69f7f1da16a023cf4211146411fa5b891e07124e9cdd4dedb9769a4e18a0372aa4890a34ed4cc700e30975e6dec4e1ca7cadbced54211b2f1b57d31a76454eafe79ac10e3ef389e492c32fe005cf8c40d566ec03c9b45b3bc03bb078ef74246e04ba41e15887e2c9775dd9c1aac010c60cbc6d206a331b2099a2c28863eb10a648f7a9224fda328583d561677876b51954a8a1997fe84fefdd5d8adfedf9b11e4018351e5355260cdadaf2e79ae6d97e184effcebaa44336f5c92a5831e23d6015f65d7abb61fb43213cda9ab5699b7c0a3a4cf0019c78ebaa3638a89e9342c8d892541f82a73de9990cfa6f9a6e672d04820dca4e5469d84aae0a0d2598afaf9024551c5a1d111e4ef6fd62830a78471bd924a01361a60f43cbbbaeef78da44e83177c85189bf7be6868d0d27e16a1931fc9868dcf9da70c5e5686b90ca62adc0daaf90992dfd358d7c81a7714ccde49ab626e5bf62b79d24bece8e1cbb30c3c66ae6b5560880dd12d3efff5c53d10b4dbd171f5f3733401526415fbe36e175c0a040246a863154941cee3903193af7cd51e132525692ff70d76c96365bfbe3c4afa4f0276e811b47e1ace8169a9ce3a66c25d22e0889251d818786ce56ed1cecb6e46edab9b8ecb299fb869ad5b98f5f88aaf5c81ffde111417588c7464db0cf441ded40a7882f262120a61065f5b83ea8bed3d4bce5c199c0715486b49715f8438e6a73a8b0daa7e2d0eca6d7c117cb84156d500675959c328cc29aa0bae4eb481a416dc188ad88a9aae1d7f8e71e8f3cba6d41006c8e61241697d024ccad144f3fe2a3db10dd1a06a885d68f46621742e5b66ae3e43b9406545be290c7ba0b141bfad6db86bec57847acc812de9a039dcf6ee6df2970a38cecd5619fbe0bf056c86bf64cee09464fda2144e42	2	01a2cc4b-cf14-751b-b73e-0ddc25b2601a	\N	2026-12-31 13:30:31.870902+00
23a7dcf0-b758-47b0-a3d0-0818da572125	default	hetzner	{"kind": "hetzner"}	{"distribution":"k3s","version":"v1.32.3+k3s1","ssh":{"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"hetzner":{"credential":"hetzner","location":"fsn1"},"pools":[{"name":"control","role":"controller","hosts":[],"hetzner":{"count":1,"type":"cx23"}},{"name":"apps","role":"worker","hosts":[],"hetzner":{"count":1,"type":"cx33","replaceDead":{"after":"10m"}},"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":"b83f2e9b-c5e1-e778-22ee-1b8d3ff23122","version":{"version":"v1.32.3+k3s1","channel":null,"resolvedAt":"2026-12-31T13:30:53.980978362Z"},"settings":{"cluster":"3d96266bb49f6713","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"5a924d78f4ec8bcf889612ba3109e5cb014fb112f39867ac8b34f51787f66500","stateId":"f84b78c8-f89c-4ebb-8058-7f430d4aedd5","machines":[{"id":"b83f2e9b-c5e1-e778-22ee-1b8d3ff23122","login":{"address":"10.213.0.130","port":22,"user":"root","credential":"lab","hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICOKB85G9M0C8E5+OZQhn8qLyz5H/jx0PteucuynOg9X","bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICOKB85G9M0C8E5+OZQhn8qLyz5H/jx0PteucuynOg9X","pool":"control","role":"controller","nodeName":"hetzner-control-1","nodeAddress":"10.0.0.4","adopted":false},{"id":"85f31f6f-df48-e271-ccca-9e3ee6f0046c","login":{"address":"10.213.0.129","port":22,"user":"root","credential":"lab","hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMCmbF2aNdcuZ0kYUl00sVELq1UF+TIp8DERIMk4mJK5","bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMCmbF2aNdcuZ0kYUl00sVELq1UF+TIp8DERIMk4mJK5","pool":"apps","role":"worker","nodeName":"hetzner-apps-1","nodeAddress":"10.0.0.3","adopted":false}],"bastionKeys":{},"unsettled":false,"cloud":{"servers":[{"name":"hetzner-control-1","pool":"control","controller":true,"shape":{"machineType":"cx23","image":"debian-13","location":"fsn1","private":false,"spread":true,"extras":"44136fa355b3678a","credential":null},"group":1,"stage":"wanted","id":"5000000016","providerId":"hcloud://5000000016","publicAddress":"10.213.0.130","privateAddress":"10.0.0.4","firstKey":null,"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICOKB85G9M0C8E5+OZQhn8qLyz5H/jx0PteucuynOg9X","admitted":true,"interface":"enp7s0"},{"name":"hetzner-apps-1","pool":"apps","controller":false,"shape":{"machineType":"cx33","image":"debian-13","location":"fsn1","private":false,"spread":true,"extras":"44136fa355b3678a","credential":null},"group":1,"stage":"wanted","id":"5000000010","providerId":"hcloud://5000000010","publicAddress":"10.213.0.129","privateAddress":"10.0.0.3","firstKey":null,"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMCmbF2aNdcuZ0kYUl00sVELq1UF+TIp8DERIMk4mJK5","admitted":true,"interface":"enp7s0"}],"serials":{"apps":1,"control":1},"apiAddress":"10.213.0.128","user":null,"replacements":[],"addons":{}}}	9844c389f88ba6c2	\\x44dd141fe1bbd3f04efd3ae52606dd9362e4b9a35a8aeb79b106e2277c1d656d8c5ef8d4214802e90dd326f4a28b9cdb9eaedf9d7b8c8abfecd40dbb4e199382d73677bb05683d22aecff45ac1eb211708dcfce296ef01c8e14c74c031aed0dcdf363a485aa69436b5864ef90bb016a40b3ffedf4fdcad666b6a10cf63b3d9e48bd7fefa2ff8612f9b98db2a3683281a75da0b8c8c4ba228b0ad018e0c3875e2fcb08bb81370e660338e65e90c6df79a926be210e5f96ee3a05c686e5a4f2df38c4f57ae87e3323e239515559e4b5c4610ceebbd3b012543da3217d7c553f6873a25fee18d10d8e5d7fd1b9d87c3148c1959cc882075718f7d4f59d55a4abb0379e113a45f6eac49b0266462b24faa95e6e0edab0fa1a49258254cd55f574c5b6c6493475eeaeddf23b962205a4d416ec006afedf424d5f0a2d20ad079e945a6ccaa4c1223e1a8330a61bbdd88046737059b91564073dd674b1bb54251e1d14e855e1b570db3cda0a62ba1ecc03a94bff36c270ecec771cb63edb5b5cb639de7b3547d99c5afd40a49dfde47cc3123fdedab90103bb72c1ec7062a8c3635b51b4a8e6c406e778d98c7e1082069c56da2690ada0367f8ce2bf42b2c7a0c77baa42c96f1740bc067055e849311c01eba12e5032bb70b7fc0c6cb3d480f3f8a831f684c002c50243d483764e588e228a5f0a22f5aa3890c3ab26a38965ed364bbde160b8a9d7c4d8aa9fe2e90d3b89ca3af9dd6ab7522f3c64edd1477f3de3e9a14f6ca15522071ba0d3d410c2c07b7a1ec9b1cda53973b74f8d623589c5da72b10edd59da82b831c58eb571cb4b4a80ddef9b2317c0320851f6db6f8591a7420fddab82377074f32e804c5390c8992277aa3193e25baff7759a0db51ad6596ad0da488a4d431a60b0924861cbdce0112e26b55c387ff715b0f71319bd4d95326dec7fcb6fd76949a7836f71523bd00fbbeb914b9fd18aa6f32a29b8caf0a1955098916bb9af01036d8f0b1b79c9dceb98040bc8dac45a69159ce12ef63274157ab42db8ba07b6a19b46a653a88f5069ada76afb5ac7eb94f5b197d7c2d4afbac930d09f67cd71e25900b924a5965ff6471416a27854953dec1a410e2f3c0b4dd2a618412b37ceb68518234f853595b183e6559f615638a20b37f41fd8f1e178fc032cb734796828b654a1fdf9a0f97181dfa1f5a56c99a1b83505d9766a78e133d36f169a566c3b96517fc2629c03a2fb698db525490930fd61123db7ec9c0cd9be1f6b089a4ee694054f0daed0fb9e4bfd6c9232442bd09fe7fea3e0eb183c63030ee89c287c1682162b176a71804ef349cb4be0fa54c186d8036277d9457dbd1ac4bb5adcc36fc007f6fac352b883141da59fcade33a367b6824a238acb53f8ce63fa96a44982ddcb8d2b17484db613307ec87cb50a198d308c803f89011587fb8257982ec717edf17759dbb80f15cd4a0badc4ebe52794c029e5dbcdaa743a0d0b25e9ef9c5be0843115f2b39d51609acb802dd9a5a44e200ed19046d845ff5dc4a176111f778a2fd00717e18bb51b1165a59abc601568fefd989652c73a832a33c03a5b2fa768b44fdfdf5295e079cca7b2ab8994cb56ed27989cfd9fd649fd55f829ea883507effa7a2438a707586ccfec21e7b44e658d8f67e5c4fc25cf9b67a3226fe99aa111fe8c94e35244d2a6244e768634880c50335f140be87a19902d4ec363e36d17e269daffe2b8c6bfacc56820abf9adb86409ab8bc524479d4bc1dabbe6c628d9a608a035914694685c12d6ece0e0205573b8e62a5e9a8b048c44d23eed0349386214c69c39539930a656e1657b94028395e658e4d781b80de26cb76c99af09bae3a4a77e49fb379738302899790a7914f9e844df81b08fc349bd77ee6d7fe63e5f64b336d4213e906f99932734b9f0742a8a1616db8daeca772145a794bd9982f6797c4e15fc8686f0c86dea91ba48aea7582485ae696baa443acd1bd305edd65448649b895161505cff6e88c91ebe6aa0636a7e43c10e84e703be987432d4eb0782ccc38640c05573a247b14d5ec243ea44ad59d17f829e4699da3ddcf364c7a34e62767a4c16796bcb43735885ae39f936dbd54f8e073d9c4c472f60d00e8eb3a83d45f90b5a81ce15698916ef671c9f4df9fc4aac0f6d77b206018a00f937055d26cbd140740f7b8ac2962f57006133fbf00a20595da0f1c20dc61a315bb97d17e24c966578866def1b474cf90930290ec887c263195728dffd525b6033f6223f60314aadac1fff127d6c48196450c7a526797ad398f7f54e80ab168f477e710914d64ae36f43c1894167ccde18ca69cde023642e5cf2775ea6013c1527ca1677a7422a527d3fb68e502b504d83ef1a440ca06ab878df726e3759876a906e2497e12f1d6006f902fcaefb8308fad31d6a613bb8998e0d91062895eb6cfb9538bfa5546e430adf3b746efa024bfa92479209f1edfe520c92d2f490458a8ce5be9bd8d5dffc1b8f239eebc4a97b9e365c43a245dfafff487f3814a85e9b1a24ea64107136f4a3bfc38e03c41cb971f374587f168b1c1fb2d17b4c82f821eb4dcac10490aa3c115513b5b9570fe36a41ebfb8537b09314f30918d7f6a5ff7ec581dc0bcf3e30e0f5d623e89dfcebc5bf12ec3d7d5939c0788ffeb3639c53fda6a59edbd6cfae976cfeb2ac85a4039647762d40bf6d31f6fc35a364bc89127318fb248be31a523ff4724989592317d0756e477a113f1c7b5ea06eac4e61db36e310ef8296fe68dca927b093120a319db7f077089e75dd49656d8ea5ee1355d6bd3050f73ed3a9dfa5498db45db6956d4a3b78556cb863f3aa1d02399e96869bd31a8a62be7dbaaccdae9f28ff03952111681f948bde7b14eb0e98104765af6ca06fd821ca50652f9c479af3f567c53856c4aff913d93156ed9e6bfbfd4f84f15ad6ad1d0cb63d3e300a04892c0f0354b83016b0a5a32450c0c03e9202f8b2b4b01b25fae3b041782ef2071bad4bc6cf55b749b0fc4e7da5b0b6e8ed8d1af3a804e8f629e03a4f52944565c956d57183dbb4eafb486f584fc4480e7d2c131484cfd6270c8f1a1faf30b1634350171ea56ab07abe11bbda91ca34388af9ec887f50460fda9c1dd417a1c1c1708c1dbe218409ffbf67f90d1c718a1b39503492404ac0756adc1ee2d97568d788779615d5708c01bf052ddf5ddfd6bafce9fc0a5df8200370faf62979e151cd50e21c84a6995558fc33102409e8715c45b37be3f3420c555a7bda1d211fbc45629f2e65134623e9b196db58bbfeca142dc31f93d4c5031569708fb663d431d7d292481a4358725092c3fe2d58c93d90f8e9fdc1908f1764f0532004e138d60340ef95039845e9bd481c9825f8d213f99af29b3d8e9c4e7f8be44fa218d26e07c573a98603e03eb036d95aad0e50609486b2a41cb85f082b8d706617d1ecc0286229ae32c3eb650d8842fcf86da67c0c19f07ec3f6b98db09bee4302aee89bc42eda25366be87f325d10c1fea43f0d2fec97c5465bb2a83c32cff05079bf9e11b682f2fe52c8ff84281b9baff2cf76058ae1773228ed918576eae278621bdc0c597360d676f4678f072f4e83590f070d61b366b4dba6b0cd14609a07e9b805c2cbd7d47be28c656362057b2e341c2be77e127ca82e37f9bffcb555592b1ba65a06fe1752b2060be69a5d1a2941f9a84cbe0f48bae5ec835ff1bd4dd3d8655d5a41826df09c57a8abb26d922b22e2000de2bb53a9bf3ce3cf7eba2862cf36e3a71e1b750f20d0e7fb7affcda5a2ba8b7bdf7fa94ffbc1188afb0b38717216d7bf5eaf2308bda42ef22e4ffe8ec0406fd9b8c308855ebea4fe62e15507378571933ec1637dd4efbdc3ab0b0d382a26372a7122f16389ffa858958dd6366eb36ca677427e1bcbfcb5884d17dc22f6961aa3dbac80826e5f5b24ac3b0af587b750d2eace3c23387829550a2110d1e362d5230f6219522fa53acc2f9756093c5d3fa24dd68e4df4850eb012369388fb61f7c82700904ec6c97e0239759c5a229dca820b27a56e768332c555d516575c32c73a512be6c2e4db83fcb6262af42cec1a0f291f7f62d14674ea9b1e4f0ba2da0a91c470d9f9903b8b6dd748123f40666c277266af80d790bd53efb009b4bf078ba21272fa852609cbb59d5850e73171d07e07f7e50b14ccd3f61ef68501092f655eee3aae2dec2c999e5eccff3ed62c6919a91a39a441930893ad10be89027e504bed1e1725fe7d99d5a1222328e0116786676799050e2a18d3f2344f8525f4706210b788c842845b976e7e64438681aac89f416e81907d2af95676581956dde13ab5b1b6ec015321bcc733d67020e1ab8daa6f7f5c11411a8e1ff27e2c772e858c3601e6ce66fad8ef59763c12450f57785b6710e3affa48dea1cfcdaabdb3f9a36389a4c0df18d9cadf55556c9326ba339d5c0c4fa4ae3d21800596fc3eb456c45abfd12f037de40af4a1f6757c921fff061012fd1c0810be22b773876476a214f876bf946d0e70a73f7204aca30da0b7991538f52a83e3c6df2ceab73867789951d72e434479584094bfe53adf8eb6764d9bd7612087b313e4209e1ce86593c0bd81aa15d282eee3c290ba6db726aefec2f85e2d0cdfea238564bf3505aaf2a777404e743a1437768996d9eb4db9d28d9b1cb365f15ecda307a327743cf109e44c10be5af1e768728ef3f6b9de3e0b1c2c54e30165c9ef68258a3b831e02b182119049312866dd40ca5e19763e39b0db2380006552e2b30eae8c8e8bfa64db11a652897251f7ee09de30f4cb73d6529a6a2c0f58305b8d8a1c3667ad0be0a8556bc84319a8df251a509d3e9c719ab099da4624e7ce097b16dbca9152d7209a895023ecf850274f9010ddc9707713c27422da26903ccf2cded8fd05809d84dd7b379b42df5793864b3f97d4f36d226e65384f40b0339e8c3f3a07c42bf2e1759621fe6646c02aaf13a423d23032023e1b09003d4d1fa12ac5cd09eaf3713d67714332046dd6834bf5cf2a372bd18c098eaf738c436ff9a92537771f40dcc594d977f40f01ad4a42cca63f396ba2ee8e55dddf129480b85e301361dda444cfc3d6dfce2ac72863bf97990fcadbdee82b8953168963c99856d10d8e3233047dd142f797f0471c380509a7077599e9712dd3019521021d7f358d8899cb6eca322e57cb0fc9338f2fc7d7f12f7e21b1bdc880c85fd821e54a4e3fc367ca3a75335823eb7147970b1e9840979ec2df356cbfee513b72714a2d0c6d2bb5b41ed0a1ef5039c2cfed2cac7aed7e44838cffe9adf7d0b48d8fff2d46175b1a47c6964120345485a55b776cb6c310b71437c9ab6191432f1df857ed46f2517326e977f6b8a6d00b593273254d8db221106855a3bb6efe57714a04de8329a007624275906ecde2e888a7f848dee728a0fe92004bdff172a25399835fbc358c73bc3e3d72586129327a7e341366bf9f53ebbf78b5c104e917f955fbbef0326782be1396a9602956ccf2e18dcb6a3a3002ae03e421b344eb86c460f5e1dc23a65a2039f7c2b38679fd53f69e76231cec7eefe032e45599cad727fc75fa437bf7762b1d06beb14612d8f15653fcfc1484ca6a3c794c2722eb62252a86ca646c99f01b710e74c95ab5639eb36b323eb062321f1e1676a1e90aac7002f1642d76de020ed3650c6ada25f69399c195f217185139ebc23916872e747adfdd146150597f7336ab67bb7ac57fc7f2c04639010531d8b0d346d76c0108c040dc52bacfb011cb66321d13305942deb429888b57e7f7dc0bd68b83fb5cc8f99ed1cea9290ed32f59dbc5a9d4e23d102a13cef75cbd69a9168763ae63d8566bc669ade2755a963a0529755b2538879f160a4e80a2c5355f6f39cbcec6eb296dcd916d23865a916d663b242f7f4f73bd4f623ff554868fb81430de72f4d0c7fc66f3332066230691098a293050a2e9c5879d1b0501dd9464dbbf0da76f6d2173a5ef4d189779e83ed685af101f2df7881736c4d004aef5bd53669bedba738fd8d012454c9ad6e70b1b3a16f8e02068b2a30a9b6dc4dc71821dd9e9d5f221ea15fbbcfebb1d3ddc4b4247c8a99400aa3f2aba2c2f48ae6387cfbc08a973ea89d64910065967a9685d5081c0787a060a2ad581701aefb8dafb97f1f5ea21da0a957a7f3796a6dcfd38f07ac5ec6908a0dba7a593f72efbdd98632101a4d353ce1974cf4ab5b266939aa887122b855809b3af5a4fe65500109e2d6bcce9d2d51eb37749c99dc4987cc8841fcbc5879a9529920f3008c65abb240a14585cc435ffae426a9ff99254e7ba616b74cea3b604d99e921092ba609d279d899f82f2227846ed41159200c2ec96f9b5f3b0280bc0e29f5403d4abc7a5263095ca20f6cddb444dc00a1e2cafb9f9cc3fa3eafc549b114b40b2fbf0a3dd67e6a4fffb64bb98908cbb96c52086bba83aaf33cc5bf6372da89d11702bd30fa767cf7641af97a9ca304c7749bf4572792f93ae78b808fc7a7922dca5cdee509cc11cdeee7a5574fa064df47eac2980602975bbfb080fa6eafb54595c02137bf2001ad7cafd1a52deee0a55e3aeec560246d8fc073f1c3a891d4deb42d30eab2d8c39bbba6d1e7e8fdc3b66f4179ab41d8591771ad6bb396e417fdd78a2b1b37ce4d4bb1fe6ce9b606e6b9f61c923831de5674e1a0359c3b4c9e5b77c7af648590f4949397d313dd8cc05374ac337b5e7aab0af5e876d63fe8c7afd1a80563d20b0f1dd55216628a6b5716f7a5831949645872bcff73e5fb34e5bec90ec028e28ad5b67e042402c16b67227976cc14b259ddffae7cae895a9c7855cc97537bb5ff1683a91a1dc15caa43d499f0f46722a8408ade409f3e89374c94cc830ac525760e66c4a631a36cfd7b91b0be0ff3e507686b657464d4da1202e47498c4dbeecd3a83bde66338c16f463ab37d0a15e01fbfe2677bd8900d5da0930e538b601116d38adbcbae2cb81f1be4242b7bef45d316c279b1184defdc733f5a0a04e40584aabd2836bb4e4e863d70da6c3885d4a163365eb233314cb3e22102716a6bd5cee541bc260e8f625f3588ccc45ae7c561d5a761d00bfd973908660fa791d2cdf7ea229c4b8ea6bc8878e44119090985e7a0da3626fea17e6a5bed330fb29fd9c208a216f24565e0fb311022eeb204a7c1f2236b17314ea3708e4f028371f7b8de63f6db78a8d1edc4fb2a38fa23334060bb3531bd62535dd85e974cac68f99fd5e9db9d6821caa01adb237318321195f92034d9c6ad2b18b9ca71d208215a7cee441829a812516420a33f08ee759db6c56fa4d40c7580281e652b36ff06692342336a7ae7ba451ac18caf2145fcf8285b8e1599b76aa12badcae05d99b6c75af94cfde8c48978e52178091ec74f3492ffbb0db9a2a4634f2818c0b039b5372697aa075a2accdfbf18e5166c2a826674528e524b6b8f2391196836668a790ce63cedce7c656309e7dabd89f7d0c63d8c3e8efcb85058b9f8ff857f6a8516bdb69c75938a80c6a97f6fb69df8a10e2091246d2204fb9571b247ec42f44c6c3a0fbe26ab36922eecfc7c979af2fa4512c1c6ba4fe5bac2003445fbb625e134a76c83d34b7f84cf49f0f403aa0d35aab5cb758fda590062cb6aee335e71d590844d07e0579c76a3237a4bb66454e92450d10b183ef189dd36a48daf5d2affbc99c846bef56164988c8f3823e742a0bc38c3872921f7fbe9e2999f95f947fa0de23574de15a8c8eb12af37acb01d59cd945466b47aba520870ddc26f9504f310117c47b50e27abb97440fce3b3f0613196c583432dfa91c550d2692132047e946186bc297ff49ce8248bbf028170a92de901469a60eedc219f28f66d427b54623d6e874a42d6899028a447e57b29dbf2706ccded6af98fcdfcf6b20d212e18ef65559f240ab79d386bc2845739577965397d2072c1e2334c53b9986e6e97e0d8f29dacdec59e4439c3188a415bda87a2a7c980f7a8dd70abc56cff297fc957271a98d07596f4f958d681e811892b57fab77096166ce60ab8e1cbc9977ca64bdb35a7b356dd64243e69c24b3057899f5d6afd38c74a6cd18599de74d874dac44f7377d7a4e857c115cdd833b5cc13d97b1fa5080c9a579d94e34a2f7206c9670d873e4dbc02c580b8ce9820394e0b4083577a1cc4baba7b2d0bde44c9703fc5b7fcf308f38fc45b862f275d5a8c0de300810c413387b62000bceef8116a67bcf3cb04788511cbfa0b4ecfd378ea8216638dd275e9633b413de771d3d4db48cb6b14e63d0b85a5a4dfe64247745979945086384cf6e8b47e5959c7f0a4d70da2eea95decfbd0ad3dd875e846ab5a021cfe20f6c9b698498fa0f80dca828ddda8dfc7c9d3d9621f952c2b984249b68d5d5fc7feba3aed3715fd7565febd558846331c1a127fe38b071bc8a1cbda86028e7a0c18dba443c9ab85f0c6deececdf32d5cdb1d9b7e73dfff6f212558be706d574d9d0831a4c826dbe3fbfa47937aaa12f89914ab4f3e960f67d782ebdc25a460960a33dc4db9fdc2b428dcd853eabe49f04046593d36b32fcb3aac266a6bfbdc29413cf0f8f578245d1958bf4e7324bdaa9df0911648cf1cef02f6f1eb31662e6e14bb0ff51f5ba92626d5834a5082702798e9c2c8476f91fc569e833575669b60fc1d14329867a311889c75756e06e9df096e761581e781ed52a189925ca73d2f49a5a96ddf0717bc0bbee0b1baac41a9cb911ad192ad28cb1f838b7bc7c5d6c315240c1550224fa9c93d6c731d73ea023f8d5d942acef242913cf4fcdff266661e23522cd3c3105c9f66f29d9e0615bf7e2a05f682885c5812ded687b8f90f5f75be05eec41828f6bbc59006ed2b0b6fa363390382bd9b2d0cdf548e5724bee76d332f34ada2abfa31bbf07d807598c65c366b077091ce4877a92d7b8a54840c6882e2ea1128a784eb90d2e44a4ed55263c547d270c90f3bebf86b5e95e2e5da9bea44f77bdac924ddfe31414d974e8f91cec62f78ef44184dfc86ae6c11cf0ed0d13b8da4bed2f268d6eee8d2510cd36ef09f4176ac410485a0ec2b7c22716b86552f847273984c122cca57f94d088ac7412bdd6ddc8b949962dbfc2f3dd1c361e2d7869a7f0aab3320a18afeefecbd355ef2173295520b0759e8352eebd39178f693ae1e171e31e9b5169073f31a6723c358e2115dc6494d65f1d8d17ff4939ffc1fb0bc6cb23d031884981451f1e944cf2d4c2c7f98baa195b3429dcdf4655005e489aa359ab3066c48fe09814a58e9bd1f4145cceea27a2a5a0aa9ce797f299f26c091a1fcfe4487da663bca8ff6aef957cb9f7b716ae38888278409e70fde3f07bb2e07687ee2c5267b50cdf98bc50b077b618ffac4fef78b5ff006cf0ebf655cdf560649ee333c650b016770fdbb977712bfde95e8a93957fb12e9d2a92606ebc9526eaa86549047b069b6afe759680a2668a13b9645d428d53d1e1d717d844505dfb4e6926198081b2305057cb093c78337121e7e90d57271b053ffbb518fd078944c5b7a440ef4ca1a535eb4e007bb73375cc6c6beff785ef5a1677d874d2e68b4d18422d6d819427bba741d4e87c3eacde3ea8eaa1e168759b7842215de57c00b870c5e1e9cb7ad44b97fa63ac8af2bc31605677d7876e16fe08dc1bd19f711f0c5a701d893560a52975292c4849ec06d957531c7af1843a1b977256d50e260353e4f6ac3ccc08272c8aa4165eb1c78fd8893f5ee2e5a752a855761a944416ba35832ec390431d612f5113709974690d526d34b05da2d45d34bdd6af14f7698b15ff77b01b4be05c87b7ad469438c2e6dafe48b75756621f10b64d86b607f194617e63ad22e26bdff8eb1de33a959d6b1ae8fd228c172ad6ddec36fa4a21df065c9902741745ecc4c9c66dadc084c02af1ea3369c771688e2ccf37d8995f7ef3f83c7abad723adba5491d28e3a95f5838d02d82437e0d67b60cb09a34d1b0d6a07330e20c6701535894e05d7a7ee7daa019d6e3e18d75e4b0094f47dc591f6cb3dfd8ce6f5a98155f49c373d5fdc7cc4b480ca6e04cab3eb60d61f077e2dbf8612ab92919aa78cb39d8873cda9b0e41df629690a7a46bae5ff7f775da077ae1fcaf7c67c39515630775626fc12680be3121495877a8c08b4703da6eb86a44ba5b1e5367765a5096aa0d6557f0ae482f9eda4b38ebeca3fd4f1a30b5c13e440335d806e8868e15e6b0e4b8c3363585192b4430f958f17cade103da1eed266b4ac733ef77876d5b6a294fb744c68903e27b5254faeb6b297656d547c97ca4d9cbdd655d1f181c2af0badbd694b725bdc20a57b9b753e16e12a377d764efb0ddc250b0e86479e8a276544b07a8d869718516d52237ab4bca22f4f686df37908b6e542a4e90e012b852ede48106da3bc2637f2664f7c6135b87006a1dd1b67db0249eea4abd5578e	2	01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	\N	2026-12-31 13:30:52.822146+00
2e6d58b5-1d40-4177-a816-e13d36368929	default	gce	{"kind": "gce"}	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"gce":{"credential":"gce","project":"lab-project","region":"europe-west1"},"pools":[{"name":"control","role":"controller","hosts":[],"gce":{"count":1,"type":"e2-standard-2","zone":"europe-west1-b"}},{"name":"apps","role":"worker","hosts":[],"gce":{"count":1,"type":"e2-medium","zone":"europe-west1-c"},"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":"6641af8e-a721-ef87-917a-8b6c230230f6","version":{"version":"v1.32.3","channel":null,"resolvedAt":"2026-12-31T13:31:11.906862180Z"},"settings":{"cluster":"d780b28b86a4035d","node":"74234e98afe7498f","addons":"8c26fd89a454f435"},"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"6a2fbdaea39558ce3b20dd52169c2d9d52cbd4471427ca5c4a364db414dbc081","stateId":"0e2599a1-cd68-478c-a05d-43661840d10b","machines":[{"id":"6641af8e-a721-ef87-917a-8b6c230230f6","login":{"address":"10.213.0.130","port":22,"user":"kubewright","credential":"lab","hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGz9TUGDz+0kbGjpOMlCW8mk0DfVpD/99R2tPrN7ujPK","bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGz9TUGDz+0kbGjpOMlCW8mk0DfVpD/99R2tPrN7ujPK","pool":"control","role":"controller","nodeName":"gce-control-1","nodeAddress":"10.0.0.3","adopted":false},{"id":"6ad8b8b6-25ab-1210-613b-80097d3b8b02","login":{"address":"10.213.0.129","port":22,"user":"kubewright","credential":"lab","hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA/WmXnB309eYNxxauPzc5UrDxzYu3Zvf7KE3a2uTQes","bastion":null},"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA/WmXnB309eYNxxauPzc5UrDxzYu3Zvf7KE3a2uTQes","pool":"apps","role":"worker","nodeName":"gce-apps-1","nodeAddress":"10.0.0.2","adopted":false}],"bastionKeys":{},"unsettled":false,"cloud":{"servers":[{"name":"gce-control-1","pool":"control","controller":true,"shape":{"machineType":"e2-standard-2","image":"projects/debian-cloud/global/images/family/debian-13","location":"europe-west1-b","private":false,"spread":false,"extras":"082ff0ad85abd430","credential":null},"group":null,"stage":"wanted","id":"2056759701183349183","providerId":"gce://lab-project/europe-west1-b/gce-control-1","publicAddress":"10.213.0.130","privateAddress":"10.0.0.3","firstKey":null,"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGz9TUGDz+0kbGjpOMlCW8mk0DfVpD/99R2tPrN7ujPK","admitted":true,"interface":"ens4"},{"name":"gce-apps-1","pool":"apps","controller":false,"shape":{"machineType":"e2-medium","image":"projects/debian-cloud/global/images/family/debian-13","location":"europe-west1-c","private":false,"spread":false,"extras":"082ff0ad85abd430","credential":null},"group":null,"stage":"wanted","id":"1254214124194150729","providerId":"gce://lab-project/europe-west1-c/gce-apps-1","publicAddress":"10.213.0.129","privateAddress":"10.0.0.2","firstKey":null,"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA/WmXnB309eYNxxauPzc5UrDxzYu3Zvf7KE3a2uTQes","admitted":true,"interface":"ens4"}],"serials":{"apps":1,"control":1},"apiAddress":"10.213.0.128","user":null,"replacements":[],"addons":{}}}	9844c389f88ba6c2	\\x652d5496133ecc6b97dc6de0019e86f3599138b97e3d4c979293002173022fcea8a53e9b1dee88d1b4a21f024c69f33ed99874195cc4eb15e99482ae2c34af4ca4becc9b630874ac2712d365586ad20ec101599bb8cbc0b18b353e44bf3c868da78721ce494ccaa58c0f070569b21d7d75b1a25fbebe8b964b5b22470b09a2dfd8b36eb5e71cdcff472940527efd196164bfd6f4d8979013b7e67351ab8425bf233934baec8ba3543eb02f288a2073913f0ae54749705b28f92e1592fb17a6b4b7b86e04c148616513eda54df5b6b43aa256daf90b5faad02f255007b4a661bf57e081fc7a1ff8397ac5b9193ef84b3440e184f6c8cd6a752879071498902950ec10c3466db2059cc00b7b2ee1ac86c159ec93343bac8ecc83588258d5d3a60674236bb986195d0831c13c2047df82c91d5eabaea4d5ec6f3246286f5b3c21a2ef8d6c2aec7bd1ac5c91e0026de8e1cea46a8a706cbe3e471fb9574441e9a0d34a83a60b68ef71059098530e8203b58e01680aa499216c83d0fd09fd7bf0ce2cff21c79a05cde4ea56b7adb14c5fd7e51f2d0297d478e60be892acb453d92ec2bca36d413c14446e958118c61a4cf9ab88198df17daa009c8003ccc8b26e29b855d6ce881c86732f2ca90230226741952e5d437ea4ce0c8b10a486cc65759e36dc4a7d040e1603508351e4d5ec57d13d82763e834d8d91225b5bb7a965d34442da4b4dadc5e21f5f9a115f9cf81255d7162c05922d0f8673315ab2b7fcd42db854d01238806c71d7b6eb3e5514af35fd6391535fc6249e1245c57cff0603dc9e8234028e9f50014ad82021926eb3f969deda518ef8873addd1c2a35df72d2092d5d4c1da10ba3826703d28ab134d403df5c4b475dbc5880d1212430d4475946abcf90be720f9bb5df09ec13739504e01120709228ede3fd187c6c3a55cb6e84a1f84a3528215ae3de6250a7d91f7ba48c29b2170ed2796c5f3454b968f4c6cd696db8cc0c286ca5dd9fe585a9fc8490078855074ba6a6e895eaf9fcd0aa0ca1a90d655bf0b2fc23412519b123eb2e9ca28f8c1933b53990c97058042acda2a855b1652abafafdd29de448e2bd574abd1b3193a295615146afd778e827c3e5f3c34a62579faa0b36d667a5f7e68febf3b60686666963c1213f2cfe214459b4d15ff9f0b315c73017749d4c85d6a18ee1d3ca17c84394bd7786755686c6e90591fa8343aaf279d403e5abcb30620ddeae1b77db42efc30e27b8ba80a066468bfaea7633b3fbe43a48fb69b521955df94f11843b41cf9d86c40b856bae1f4d566ac8dd2d68245c97d58535eacbc4dcaec1d1492aa2b888ab0a8a7a3f54123e5b39dab8bbcde3d2d318b5c4bb67a35340b04c02a752bc4bed5132e206e7a444e02d36f311d67c4f6692557a712a30c0c4ab046c52b9cb8c47eb5d2d7da602781498923dc027045699889a046768d3045d3a7b87f46c9a5778a5cc691692798131bbe2ca1d42447456c86e50c272617a2e9bbfbf8f250eebe06b013df9f48049cb4131ec77423cfdfb31c36afb5d46096d54fd98fd99c4b18dc519987175b22170395d3f454cdac73cd67099187c17030b5ab73319185c8b663ebfe85232e2b58dbf2b046e52d9e958643dd4efdcdc52c1e46a691c463a0fc60b8b1a724c8681b0cc724d48537046fb3d4a6ce728b2ddba9ad1ebae64a5930a92b0982b5fb637df73b04ad04fbecdfe008d36e3ba4d800d9b64e7c5c6dea88e2dd24c345d1a87e0ef05b09c94436301980ac374fb9a0e1e3df49b1f673f00516815d67b98e021550baa05f5c5db251de1e5d9fcf9c3048ff5c8bc07ba5d0238b79dd283f2d73e59c4727e58576e5043723c81fd45877ff441107880929c6a4221dc4cdcc5a8ad944b38018d79d3eeaccca086f7886b487761d27fd083aabbc9446f3b885ceb0ca5bec95ba61256e31095e281caa682661cccd96fabc097eba00f36851f1b3e44a454c60c419c9f137e13f89a032ce7738dbf497c017c43cef55712a372cb348e5236ddf6a616ee7e6bc69dfe5e9a45ae37dd4f6966eca340d4254be94191e87cccf3f7fa4f255275aac421b7c74308b7acee3d77a27d25df78a6aa2a29685be9f4e7cd14239ade5b7822405314a60362ca8e0f4f3443b5e740f8c045d6c787564ee2781905beeceb48e76993f5a467dcbae4b28c13cfb5a099ee510456fe7e4cc0e0f2598c60119caab5c7948c67cc9734ccbab836353f11599e8a8d00bd76dde5d287ccf30886e63a0bc97cb46b57137f6b3b67f842231e9ef0d57e64dbcaabd42735d9259e7f1b64734459610b47d95cbb73217b1553b206b3357dd9d3ddf28ed6ab3b5ff151e70f77d885bda906ebb0ec503ea393b756bf4aa13d23b782ea7338dfa5ea3d4b3fb4999e52de6ab73cc2fc7e5c7fbf0b595e59f351047d4aeed47f9797f977cffdc2a81d7778bacdf5feecdd94a8f61446b812d3ab17cd177e093e384f62ff438f80a298108caaf296a50cf7787086a0c88dcd464cfcbf223e37fcccc95e3414af156dad431e33161cab6ef983a8f7086188cd7c41b18faf4035cb1fa433bc76a4fc9a825041b7acaa9c2c603eb852a54a3bcae0604f65e5cea0da154f0e4bda2fe4986b815c3fa5a4fe440fb0768d5a147d261aee020ccb5fec1a5f9ab5d21dddcc601bd6ec5c4d18b2281216312af69b0aded7ff7387ee99b2440da54cd9d26050c0f47a67c2b09f24be950a2b4bb4e422c8067b9029f07deec31802c037a7485c8dba31487822d7bb916ad4cc6830463cf832944d6a62a1646b289336090ccf9209608a731f1653684b27788e25752ce86350d8eed1489c3a90063fa013a364566b3c8ae036d00be5264301ee1f868629fcc7f2ff1ed5ceb07aed6f3e3fd3bf00738473f4bbb4bf662a7b132e1b58b498890784a845b6815a949480e5fe44767a09c440ae230ed2b449335fffc83160827cb8eff5ffac54971eb5636442756ccf0d3ce9a971b3be058feaf41455e202ad7ff5328f20e9e8f20838a02435cd6830f2fa7b5b9c1c783e8a590b5e95a08b83b118653adeae8a33c27b6c158ff001406b6a5c64b20d866c6fc544bd636c8e3b36d0a8437d0a9ffdec748d7100105a4be89352ba73587383a8dba804747fcad1cad1362f41ece38824ec1b0cde0b30ec9ac512c72c75167dbc6bd47144601bd3e827413b006413aedb9aa87fecd1204293e2018ef740369139f78247526124f9dc47588f587b7cfa67930995352519dc257681801fe9a1f3f936927dcf498c150493023c45eb093d8f941fccff6f18ba2a80f886ee310a5137acfead7c595d666304d67d3689a68ffca2718035c3ad49c12eeb25b4ee4c0293c56a5ad755f7079cae167c3334a5cb7f0cc1e1ad31f37a7a67cf030f8875efa572547c6f61d31c9cbbd5a1549f40441b5f23bfa38a42b9a197dca42a510fc1d99178baf40e1c863103c00a8abc5d1722dd4043ca976002265e7ea8df829f0caff90c523e4a2491628fb206af6b7f6df06244218f8692acb868a03ffa2da53c9b884ed6b6d3bde6ab96e73d8e169b2d38e97434afb2ac9773ea00a69f4aff6008908409682b5cec27b4f131559adcf2dbd77456fb73cccf9da0cabdb95663becae64f5f078072fe4dcc996d2b4a41defe3a8ed31fa3d9722a6d511d20d02dbe2d2a6f4f5823fc8dea2d95c9bee0b4dbeb38b26794bcb91952a504a508a13fdc4eb30c2055d01f6244fbd4f9f41bfbae1f1a61281c3437a286ff30cc0abfe81bf6ac7f2fc9bd6251e62d1d6c243e0a98a6f216b1cbb390d1f25fe8bf5af3812495ee78915691a8d0d57f3f61e2efc62aee13efb4379b5bf4103b83d5921da94d46e671f4ea86cebd3cbfa4ae04c0950e3e2d5f42931d63023121700363952f1ef99fccb3b4fc0809b23f2dd98d87b7262dfcd53f4eed6716b06e2e11cfeeecdc2f2879c0d23f0eb63409eb92166296fa6df726731046633a34520ae502e582571fb8b6b12b8e4289f52c39b2ca5462b8d069d4283abb468ae63d62ec8c3078be808cb8f95b198feeb791d94d2d122cbdaabeee62ebbaf6e8d9029259cff67d665f8cd74009760bda41199f19cb9e04822f3ccfcf423a215a29652a0377d84c1930858240903fbad20743fe1c8c376bfd5f1a99c78cd08538097039a4ec17d36e8ce4ee91d2c6dc97b02a5e534fd1059aea3fc2e859650778a91de12f1b66761f049af047c5866b64202fd1240331fe6901b00f6ddc4023633932d04117b6da0a2d73f8b2230c215a2eecc8000dea330998ce479e1b269115aa4f86ee48318736cd8c9b50ef89468f8b0ab06232de74ce815db401fcfac2b45bb789eff751d8538e888bed73ce1277633d7cbf81711018fa25ea3da6afc904f07eddafe2b7ddd609a490a34043f1d51cfb2586f5d4df18c7c36b3a3a364c8fc42335d49956ba4fa8f3b221061e515ca662c105cb0da37d35ef151228cdc342baff310a7f316fbacc61ec07d2b66412784d4d4252a3d280822ab7855bb81d1f0d5b3b5527478447c2827519ac361be84ce6c835ff02e51eaf124a7fb03aa2b383feab3aa5cc9fda8a990eb4da0216c14223924cd8dd593bcd1ef9a5d6daef21e80dcd7dde5f279b8dec720afb7995ab668180a75c9220a92f38df8a7e83530632e1329592b8792e21dcff44510170faf91dcdb3583108bc3226e05024d6e52d1aaeb644dcdb9e898ba233b77d02b1f62760295bf0d35a53769c8aec0a3ec0e76f9eb78e6d1a11f94b618ca4dc26e074a9f67814a8de1cb50fd8249e81d796809fe1b5de1031f32887bc34595f1d2e6c08c26fbbd6c83a2994f174566ba42e05e213e870ad4b8d5923a55cda22bbd02d2f73a8c49aafbf332f5ac13feab9fbf0c46b919c8e4e2a342531b5219c3ac2326bd212a69f69aafb0f2e8baafb1c02f72eb6530ffa33e3be15193a9787403d106c5ca08629a24823fc1507b4957625c1d5d2b5b46404ebf8c9d5094b5b6279902498a01936e600c166dce0b970a46331cffef119c095f9af78e1813ce88f8c4eafe29f87c94a5ad4625ded2fc8c163aec2ca16b6cc56d98c9f26df2f1137eaef142516af0c2e28e77d93545289e9be0918ad166a2ae4badf2991e57866996395122c5399c3e3bf52b1796d21786617d04362f2ab1455bf8b5893877173797424ee43f447161663ac3ac8bf718a9a008b82e57e5f5af34333912e1cfe1121aeaccb445dedc40998efe9dcf0e6cb986e39cfdfb0190bb2ca33741d415e6b50e965fea636a015e86b62963e595d9eb3ebd2237da2e57a519542943ecda054cc687cc88e4eb40f17c874b108a8d63fa3075df2cb5b2e00d174c1dbee9555461714ff6c874f772168f4640f50ebd56ebb3d5d9a650b7dceb4702b93546302ca96c2795313d778d54e9613f4f6b4373bc363d34c40eb0b3b496254239650b81df4168294105c8cc0e29bc830579e6e7f1705618fe3962f16a5176b7b220857f0065f2ca0c80a5ff940b80f87f91c7216a6c869f4093c6437bd523e8384f2007943a16b9d583217239ee630a5da9467abee6c678a8b99125ffacada44ff7c328f45ea37864a1139f795aaa58ed5884a2dbbaf81424a1ca22bd4fb585ba3529526ebbf72c0c345df8b9a23922e0123860f319136daf8ee4f666e6da4fd1d89ebf07811e4e09bae34f4b10e4f7c3a08d99815ade243dd003f1626d9ccf98f180827e2d571bacfb4573156b88ef2b7e6c5585d0cc13434d3cb171c61e6599a2f77c82ca29d192ce8e123e4ce618efaa62f2564439dcdb145a84a782a51c2de1441260807d0c0bc881bb54447625020a31281a12244299a57a51fec3cca0662bbf31385ac3f00ba7c4e2f4d978eabe30f0ed5abe9f792c6d853dbeb67507336621fbf61ddeb692f97230dbfb8ff0763081c9d70b36669d0e10efa2a1877fdbc798442ea8f4394a4c0d408bf54b77b7034097c2928f75e545f5d8a1cb8d2e5d7f954a0e46942fc11822054aa54ba36f579b83e359d62bf8434f8f8c816db736186c332cf481d55f565ac6b5f09a21d9b9fa0305519feb87025059cb25efcb8d99fa86ef34f8ff54b3fe0746109ea08d5eeb66437acbfd6ca2b853215445fac3b170b6a3d542d7117ad6ff7d57ebf6c33b456e372f63821d5c1e210d438594ad14931be6a6750bd425d8073463e0cc21e276076d583c3ee4b51061fdc6796f41f36c984b3615c5a9136bff3d5ff7c6794aaa7da78c04b823d1e066720edcedea680c5e121f3c9b12ce428d297649de23bd0f8236320dcdbe6866a522c86c1e3e1decbf14949cc36bb058cfebefb9cf88ea2347907e6085d8c572e390c9ae7340eb16683db428d1387e546e1e3bf5f1912a4881617665a355022fc3207d346f649274e2017acf5246576ed19dab202f9b64c415fe877fe2c36c42b52375aebd3a643c707cef5026b34547467673a2c9c83d192e849da7fcface87b2682c266e374f6dc8448ab9fc3f7a41ca51a46cc25b6dde8b1b1e5c2cc9afa520b2669185c0272606a38977f563cfae033c77df7e235a93003f49c3fdbaa75744a31d3790cf896914f9fc0503a58056a7d6329fe5b3c0976f485e441b508893374ca1b5c08be93cf5b6b2fcc920a7321bd9a4536ccb04bd0493f03cf45acd03bb6fe2731991b63da66b10393251a2bc16f730815b75a49e50240b908c12edc513d8f4cbbe5b4be839c1a7cf7b57cdc4066cce72782b7fd43ae809f4759e2217cfb04c8bb5247340175dde7e0fa8804f1a8d6feaa936bcb963dd1e2a535d057c84da6debb92b735d6da4795ab43f7353071a3748a3c811680691b13944a8ba4980ecd342d67b66502fd86d735f0e652be58e31c0e0fdc9d6329777d521da088fd0bb7174d34b14e24a075c39f0d43e476f7bf30df3e3c52d162f6459a3a1d2216435a3d7cc6757fa22f8ed2147bfd16d8aa4cbee97e3b27896d1b40ae6586adf8d163c01297bea90b6abc2d554c3e866eb71fc740cc600b1f699cddb1a8edeb8a1a1b428f45abaf1343db54ec29585dd44f5761d8937b19cab6701a5fbc36181e568f57edd5a8721b0d780bfc6736762a21b1b684cf23b497a957e02a9c4c50616decf14111c7e1576eccfcefe4e8bbaea06a2576802adc92254b355aeeea73325ecdc70b99292196ad4cb09ae77afb25bdfac2dadcbf6d0792a2abbd425a3eb6570aba0ca3537a1a1aa110f6f48896fcd957f1b5415e6de094ff31e9b395f3b4a6fd4f6f95d13440e5d74bf7b147be0027f80722e682bae613ef1b7e231748b1bff1e2e6d04c2f677911fa139bdbaeab74b3d18c362e94def8a40051349c8b8f1c83194f8f7ceb6b45f3c6e1df0e35bd4d3fca32f682d2bd7938432bce6440741cdc00216f80576a76bd02a8ee2dc63e9dd39baf41ed5e5137f646eb3e28b627f227c	3	01a2cc4c-a5cf-7714-9deb-b191c657b361	\N	2026-12-31 13:31:10.751022+00
ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	default	ovh	{"kind": "ovh"}	{"distribution":"ovh","version":"v1.32","ovh":{"credential":"ovh","project":"lab-project","region":"GRA11"},"pools":[{"name":"apps","role":"worker","hosts":[],"ovh":{"flavor":"b3-8","desired":2},"template":{"labels":{"tier":"web"}}}]}	f	2	2	2	{"established":true,"founder":null,"version":null,"settings":null,"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":"e652bc385a9d1b15e42c571ec09135a86003a7f76ce617ac33ba63f75f9cd962","stateId":null,"machines":[],"bastionKeys":{},"unsettled":false,"managed":{"orders":1,"id":"d7c2afec-6082-4bec-b1a0-8e75f8d1a4b8","minor":32,"attempt":null,"isPinned":true,"isDeleted":false,"pools":[{"name":"apps","pool":"apps","owned":{"labels":{"tier":"web"}},"hasServed":true,"awaited":null,"failedIn":null}]}}	\N	\N	2	01a2cc4c-c95c-7658-9f9b-ed9407eb896a	\N	2026-12-31 13:31:51.398636+00
cbfa116e-43d0-4cee-9408-790714dfabca	default	waiting	{}	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"user":"ops","port":1,"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"127.0.0.1"}]},{"name":"apps","role":"worker","hosts":[{"address":"127.0.0.2"}],"template":{"labels":{"tier":"web"}}}],"timeouts":{"create":"7d"}}	f	1	1	0	{"established":false,"founder":null,"version":{"version":"v1.32.3","channel":null,"resolvedAt":"2026-12-31T13:32:13.337575200Z"},"settings":null,"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":null,"stateId":null,"machines":[],"bastionKeys":{},"unsettled":false}	\N	\N	1	01a2cc4d-1471-715d-924a-3c12a5dd0b47	2026-12-31 13:32:14.41226+00	2026-12-31 13:32:13.290124+00
f7d85116-2870-43e4-aa7e-dc18b99fb5cc	default	attached	{"kind": "attached"}	{"distribution":"attached","rancher":{"credential":"rancher","clusterId":"c-m-7vntfld6","clusterAgent":{"appendTolerations":[{"key":"dedicated","value":"infra","effect":"NoSchedule"}],"overrideResourceRequirements":{"requests":{"cpu":"0.5","memory":"1024Mi"}}},"fleetAgent":{"overrideAffinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"tier","operator":"In","values":["infra"]}]}]}}}}},"pools":[]}	f	2	2	2	{"established":false,"founder":null,"version":null,"settings":null,"offer":null,"adoption":null,"files":[],"objects":{},"restoring":null,"milestones":[],"lastBackupAt":null,"caDigest":null,"stateId":null,"machines":[],"bastionKeys":{},"unsettled":false,"rancher":{"credential":"rancher","clusterId":"c-m-7vntfld6","agents":["cluster","fleet"],"installed":null}}	\N	\N	2	01a2cc4d-0b3c-75ea-957e-5fbac952022d	\N	2026-12-31 13:32:08.389775+00
\.


--
-- Data for Name: credential_uses; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.credential_uses (cluster_uid, project, credential) FROM stdin;
07063106-6f42-43a4-a411-c430d6e3fa25	default	lab
07063106-6f42-43a4-a411-c430d6e3fa25	default	vault
1951085a-4653-4f75-b62b-e08788a93807	default	lab
5877e6c3-136d-4cea-bfda-6d8d5b8382ac	default	lab
9347cc5b-e630-40c6-9258-4af9da334cf0	default	lab
23a7dcf0-b758-47b0-a3d0-0818da572125	default	hetzner
23a7dcf0-b758-47b0-a3d0-0818da572125	default	lab
2e6d58b5-1d40-4177-a816-e13d36368929	default	gce
2e6d58b5-1d40-4177-a816-e13d36368929	default	lab
ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	default	ovh
9ae53e74-10b6-4674-ab3a-48c045a1357f	default	eks
f7d85116-2870-43e4-aa7e-dc18b99fb5cc	default	rancher
cbfa116e-43d0-4cee-9408-790714dfabca	default	lab
\.


--
-- Data for Name: credentials; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.credentials (project, name, kind, fingerprint, key_id, ciphertext, updated_at) FROM stdin;
default	lab	ssh	SHA256:j2PuvEwWOu9ZxXwUhz1rlA/jQk39rE0iwxJLUxGWxZw	9844c389f88ba6c2	\\xbc456af4913dda579eaf157fdb17063b8155b82c363f983d4002328ce73a16cfe72ad7a12131d44ba4e5947bbb3d5cb819153a4b250a3c0069dc6d03b6134e6ea99bf164992550df19cd85762c725a73723fc768510a34187feb09ffea5fc8d328aa24c966d529c030dc16afcc0945f1331b307deb147e82fe1b455c9e863d57cacb6fbcefe3b1dfc3625ec878bf97689146005c9d93e9de3e95cdbceef7dc23ee1a4cbe632ac0eaa886c7430992c74efa80efb2fc9f0e52e9d699d6a81f17470d31ded3028f802145383bf1a34d8a308305be16cb35252ac1d50df1cdafdbfed95d96921399a45b489561fb4ef7c2f19cbd7b4d787a29f9a54a9b251361af746fb7eb8281e604ab94b3f8dd070c596de46ab2ac87e60c07aef1c2d4217b27a9480f76695bbb7d66456999cd814d44043b241b0d079de5cc3e6d9956a3ef8124e206c55fabc6f524de500e4996d7475a20ddd2d6b552d06dddb550a443bd9443ab4d0e52d790e1c299d6c68690702d9ed3c627ed71966bb4f67edefd20173d7b9facfdc53f53de75f860950c29de486c06d2bdcf706bf9b9c78e47eaa4aa1d30223fb763387503b413164890d55914800630ecd58a16160e88faf0f2d9f84d1479d92acb3582ea77d9559d481eca084b136acc053cbca43ef18afde743cb91b10190750097bdf5fa6c7d74d5b2d0c1a87b1f7375f614df3de97bb0a1a521d1	2026-12-31 13:28:45.201287+00
default	vault	opaque	82fcdc493fed8bb68b717ebc69581e74	9844c389f88ba6c2	\\x5ec318108bf831f5d5e94dc519a50de554fb120a288d7f2bf42a107598e83a983019fb89842342fa511f4a1ecc18e0e9063762d4011c7c495bccde48f5a137584e1a59278cb08e94e3f0daf6d0b49e1adf52f7f628e67e7868b7c4dc4e2a6e489a65b88c8c55b721319c7f1decd641bb53dfae24d4213be3587862836e8846	2026-12-31 13:28:45.218277+00
default	hetzner	hetzner	d603872d01aca598dc9509bc83d7b843	9844c389f88ba6c2	\\x0a901caa99b8befc5a6050bec0034313af14375b36410736a773a6af5a95abfb94ab20a8b3c8d64e8eb7a121edbb2e805e460302bd57aeca3df1531e1d744d859ad3864828e720cd0f65ef74fd4983f9ac156528487b30a3c722281510da72809743c943105fc0cca2527a562c391a0dc10ba24a75cd9e96cfe78a73ba5c7a6e	2026-12-31 13:30:52.808751+00
default	gce	gce	b7bc9a219c5ba36bf23c8af2655e7829	9844c389f88ba6c2	\\xbe3995abbce172f9b06a9505d748835ccff0b59e6f668853f5d9ea56964fd43136fe6d00e89ee3c775c73994602abee13b1069f4437897afd35a2d9562519e8739a6438f683649d76a54cc2e4291078948dfa46a4444de263f1e898304ad69bfbbb95a904f8b3eee6e1b48ee1d311c057a0d56f7e899f9e14b989bdeb7b8c72904bda7bc3e85c106bfabf37f148bfd6d858cb1e247c53978338c65653bb23db09a40cac8a97b6c93adf755fff4e8445146ce454667ea223a560f9e197fc38d62d056f47ec6dbd85f66aea03e4ed29a9ae93879bcb173eecb06c3227c452681c1e722f7cd3c2e1a25e998a9c8f26d0f604fdcba278e3519af01a92a81d614a6f7a70b295432c8972a5d4a50ad719251b73c798d3d147f1dd422dbccebfef948b7983f0c2c1c46ba9158f5ef3958544ba513ea2fc86c6c789fdf7608fee013e4c4d39d648270b2962ffd752b50de739ff1975e1682865c4fb89bff3353a6341942bd4a44e7adfa7de2e897a719b028a46effa010e7d7f07c5aad31d931460784d6d322b3b720c1d412597169377b13a5f9df75133bc8cda22d65dec58ce0f06c235e2d60c18917b21990dae99c4a984e12b4a9129fba9a1d6e4cd2b28ea9d5e4ba9a595c12834a3688040c3c5c256aded5b10d060bd9427f649cd333dcea629069fa04c4c41d393ea5706acee7171879072589a369383ee14545bf2b6ea44c40d158837c458e41fcfe88b5a2795f9a8c3be77dd610bd74ffc6783db35c823c2a98c115bb50e1af32d75d164aa809d10b5538f498ae72d7ef4b0acd8bdec74c9d683335b8c77c9e00c79d151b5725d241f0414057e4662a6938561bc93767420a19a0060e9c4833b9cf2575ce89fd6acb1e7ec63578d1ef23b1181b75918e9baac2bda73ab5c4ba1f58bf5d38e2b3978c6f98f2c5e700e2e1fb0da1ed854dcf9f2906494271819ee63909f6775da608a7f4c96d37717dc8fc337174c5a79f9dc03531418ec45b5764f9928224473dd701d60bf548d0eaecc2c16614d50b35c4a565195b181f600c2f8cd2a8cb4e4efe9d6c05bb41cb2e1d795909b6533abadf84d1b2c94a39ffbc8b0bfd9144df54eef534e257272810577a2e71ca26279d58cd657c155a9c60e6766350a7ac4034925f509bf074cba178b23cf9ce07c0bcc4ac6136617fec23e7a0f97fb339b41abaa41f32b3de319fdaf18ddd5334524fbf7b3ce1578fc206d07487c5e5c6f1f45738b9c3c2e0f87ecd131227ee8572b2f63a532e66c3055e313560b9da67c54ac7faa72aa7831e2cfef3edb92f2aa2551f7bcbcbb9567ff1467fb1c24b207edfcba69cfa6049ee62c09ca19ecaec176ba35824266e24b452b7abdc71adbf094e6c8ec56d51e4ead1fcc68dd223a078dce23973b8613b896bde7a15786fe135103840310e40556e425ea3d13652e0305c00491b400b632a36aaac458df3d2a498bca3c69dbcb0fd05460942bf5868a756c3db309090ee5c7e2a7073b06d409e7e0f42a6e43547b0af4dcba0624da2905b812cc5d37e5fdfeea377d13d79bdd15c8e8ccca9657aabe56cba2ff1a3d2334ec247881fe33ac642eb930655334325a119528bea734d400f167bb1e768e318b8a59755cc7ef47c9e838c6c836f56ea5964ffcc3a9bc515f1716cb217c6b1325850df1c864ccf6d98753d6948db094bc03b67d94ce067f3e5f47733cc1e4b4757fd1293abe2e94ec55eb666e588d794f34fc834368f4987e3df337ed952d21e9f7fabe071147ed4f3b3e15fad77963f8043e89858be81f8bb5def7519dda7d765cc6360ae8746f3d6f2a1976f8ea7a11ecdf588640285e008ae64cd4d38af87c8f1ca82aa24a6a0a65c8c8dd02caaadcc65e0cd9ab158c5077bd71b7ae6e8c74889d00bd7fad11a16768056d469f410981c7b278db3cbaa48851b8fd4d087455693b02d790a730f0afcd64ffe66ad69d3aa6ee51483548ccda686b06fc59218a4428d3a375e27774d9595148085055e36aa8362b147970377e00e99f5ce2fe92705f72230519ea5410de5ddc79226f56cdd55a158ffc885ddc28696531c3a3d8eea930a5bf81b24657654c7c55dff8144746234db022a3facbf8150e2ac501bd073ca2ccfabffcd379fd7a64047af44c07489361b061c30c2effb84f2b982e7376730e4044723ccb7afe7683bfef0a1f3304a430623703cb6173d3740119c36f9cb8b8ecc993e5826d1c51917c0f54ed146c1815f404a91e222836969ece00c6758921762d6045cdcccfab13b80c82e2cdf6b238cebb0b6718810ed0b187c61eb479c379e989f28ec741775b162cfa1b4e8101cf5c0a60925d97911f728e705a768d1ac858dc14224fcb30b6c0a2b535322a6d596a6b306320e29ec9dc7e51d33cd254f71173946190478357658e3517cf08eb1b8ab9bdc133bce3957904455fafd4e17773f3c547cc9be4eb69c893e084ca8607f0bc99c0b9c51c1a1e28fc3d4fc8556399bf29fddb0134a121fd0ec3a737b9f9b7f9462a2ae83aab629b7e6cc2cf63748cbe94916fa88abd0908fb7ad2c21f7fd6f9767188ddc646b639fe6c164c55ff1a405fe878dca18a02c142dea4f5e6c5aeb3811e0b1d46ba031f923dab641aac06b5a5e6bc110c95600e7751027dfabc9e85619349366791dc634fa275cea3cfc34db75df6b9d47db22ff664704fed6b3989347aec2345ba27d59279b49042f8ea507f9e1885c4edddba09278bdff6d5a9052c6bca84feba44f74271c945e5029684ef96bbf073de1ca5737aa30c6d3054b4a872242a0eedac3b1787cc1b75a67d7ef5eb17b66f07375d3a66c3a60a65355e99ac8b0f85d332b359ce123964d98d629589cfc23debb46c63c63db4daa8cbf13810375ffb9bcb5e09b190e4378410c92721e96ebccb76d8882ef0184585ec1e79246f213814749ac8aeda28bb2bb52d3f7ddb4b2653a9e7e37191ca5125c3b7ecf8483d52a0462509596f335ddb4d41380106dcd05e545693bbaba82963e0bf92b8b2f5d87ef7fc53f088307d85514a06ba395	2026-12-31 13:31:10.732978+00
default	ovh	ovh	922911d589ea76ac231a05f7044b78ab	9844c389f88ba6c2	\\x28e575bb8a316e6dd5c91b33d03b555c3f430aa110f7153293612874037893886efb430c5f66c1677df18f1700a9241cf805c65a16a1e487bb65205819bcf9f3c1efb9d448202437df0944620255150ca208db30136037af61d9a09c6ad9a6bf93eeb80f2d3ee5ebe86d63f91a5abeacc78c19443365915e2b46e191018946abc5457113690f0d9f27437af9f6686c9ef8ad859794c9351f8f4f59a375acc185444c6e06e4c9ca627d531c69390b8ea2db2f83c65666a798c29505197d	2026-12-31 13:31:51.380819+00
default	eks	eks	fa4bc0fd9a113f7bd98a21a0fb81f48c	9844c389f88ba6c2	\\x2b6ccefa29856f972a1eec22d157c43cb0936b397cc6457a81328af8e77418a5d4a595f544193b8bac6a9d40e8d0e723afa1173e51479f134aae5395958bc18cd99098e8c24c1d4e70bd2e220c309859d8cff75dfafcf6e98f697c65513c78266ab6881a773f1a33f6d3b8c00f8b5ad7276886a354049fc9cceb92c5b3bd81587f2316d57259a61cc407955a1e30692ae2a277	2026-12-31 13:31:58.451455+00
default	rancher	rancher	c3244f07ae8fc494f41160b43c3c02c7	9844c389f88ba6c2	\\x8f2525babf8e09b04d1543844754d3f37255aecb32aa68baa04d0747f558deef3a83769e1d84378d9a8a43566d0f00cf0537f847e2ad64fb138ade62db394dda71112f78d472321064d822b9e273522b35785b905d4b07e7f8fbf55a692f829abfc4f5f474342311a7d055ab4c751c6ba838502b25d9ebfe45abd7fa165d171fb6987baba2e0c05bb45b83e0bb8bb10df7c5e105558c121cdd198dd1dc408a8c2e	2026-12-31 13:32:06.300581+00
\.


--
-- Data for Name: deliveries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.deliveries (id, webhook_id, event_position, state, due_at, queued_at, failures, attempts) FROM stdin;
646d13a7-fcf2-4f06-9b9c-0e2c7d71b526	837984f5-8953-4a89-b1d2-dd542e2ab3c9	114	pending	2026-12-31 13:32:13.436127+00	2026-12-31 13:32:13.436127+00	0	[]
58319561-9f88-4148-8eac-5b35fe99304a	837984f5-8953-4a89-b1d2-dd542e2ab3c9	115	pending	2026-12-31 13:32:13.436127+00	2026-12-31 13:32:13.436127+00	0	[]
fb4e7bbc-6d94-4eb0-a61f-5e82474c4cff	837984f5-8953-4a89-b1d2-dd542e2ab3c9	113	pending	2026-12-31 13:32:15.834924+00	2026-12-31 13:32:13.436127+00	1	[{"time":"2026-12-31T13:32:13.709056289Z","durationMs":1,"error":"Connection refused (os error 111)"}]
\.


--
-- Data for Name: encryption_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.encryption_keys (id, created_at) FROM stdin;
9844c389f88ba6c2	2026-12-31 13:28:45.006113+00
\.


--
-- Data for Name: event_log; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_log (head, horizon) FROM stdin;
115	0
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (id, "position", project, cluster, labels, job_id, type, data, created_at) FROM stdin;
1	1	default	kubeadm	{}	01a2cc49-f4ae-74e4-8e71-645572871114	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc49-f4ae-74e4-8e71-645572871114","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:28:48.560319+00
2	2	default	kubeadm	{}	01a2cc49-f4ae-74e4-8e71-645572871114	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc49-f4ae-74e4-8e71-645572871114","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:28:48.608746+00
3	3	default	kubeadm	{"kind": "kubeadm"}	01a2cc49-f9f8-771b-b753-2832d021e11a	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc49-f9f8-771b-b753-2832d021e11a","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:28:49.913128+00
4	4	default	kubeadm	{"kind": "kubeadm"}	01a2cc49-f9f8-771b-b753-2832d021e11a	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc49-f9f8-771b-b753-2832d021e11a","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:28:49.933022+00
5	5	default	kubeadm	{"kind": "kubeadm"}	01a2cc49-f9f8-771b-b753-2832d021e11a	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc49-f9f8-771b-b753-2832d021e11a","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:29:25.499902+00
6	6	default	kubeadm	{"kind": "kubeadm"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:29:25.536112+00
7	7	default	kubeadm	{"kind": "kubeadm"}	\N	drift.appeared	{"message":"differences from the spec: 2 new, 2 in all","drift":[{"resource":{"kind":"host","name":"n2"},"path":"/services/kubelet/active","change":"changed","desired":true,"actual":false,"repair":"automatic"},{"resource":{"kind":"node","name":"n2"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:29:28.818439+00
8	8	default	kubeadm	{"kind": "kubeadm"}	\N	cluster.degraded	{"message":"not ready: n2"}	2026-12-31 13:29:28.819456+00
9	9	default	kubeadm	{"kind": "kubeadm"}	01a2cc4a-9360-70ba-bff1-5efcefcea69b	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4a-9360-70ba-bff1-5efcefcea69b","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:29:29.187059+00
10	10	default	kubeadm	{"kind": "kubeadm"}	01a2cc4a-9360-70ba-bff1-5efcefcea69b	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4a-9360-70ba-bff1-5efcefcea69b","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:29:29.2127+00
11	11	default	kubeadm	{"kind": "kubeadm"}	01a2cc4a-9360-70ba-bff1-5efcefcea69b	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4a-9360-70ba-bff1-5efcefcea69b","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:29:30.415531+00
12	12	default	kubeadm	{"kind": "kubeadm"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:29:30.420406+00
13	13	default	kubeadm	{"kind": "kubeadm"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:29:30.420516+00
14	14	default	kubeadm	{"kind": "kubeadm"}	01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	job.queued	{"message":"backup job: queued","job":{"id":"01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3","kind":"backup","state":"queued","requestedBy":"admin"}}	2026-12-31 13:29:31.470937+00
15	15	default	kubeadm	{"kind": "kubeadm"}	01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	job.running	{"message":"backup job: running","job":{"id":"01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3","kind":"backup","state":"running","requestedBy":"admin"}}	2026-12-31 13:29:31.490967+00
16	16	default	kubeadm	{"kind": "kubeadm"}	01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	job.succeeded	{"message":"backup job: succeeded","job":{"id":"01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3","kind":"backup","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:29:33.127654+00
17	17	default	k0s	{}	01a2cc4a-cc2e-7212-97b4-0c488ef997aa	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4a-cc2e-7212-97b4-0c488ef997aa","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:29:43.728152+00
18	18	default	k0s	{}	01a2cc4a-cc2e-7212-97b4-0c488ef997aa	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4a-cc2e-7212-97b4-0c488ef997aa","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:29:43.772379+00
19	19	default	k0s	{"kind": "k0s"}	01a2cc4a-d182-706d-92a7-c3b4b4f49176	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4a-d182-706d-92a7-c3b4b4f49176","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:29:45.09468+00
20	20	default	k0s	{"kind": "k0s"}	01a2cc4a-d182-706d-92a7-c3b4b4f49176	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4a-d182-706d-92a7-c3b4b4f49176","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:29:45.107676+00
21	21	default	k0s	{"kind": "k0s"}	01a2cc4a-d182-706d-92a7-c3b4b4f49176	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4a-d182-706d-92a7-c3b4b4f49176","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:29:59.380259+00
22	22	default	k0s	{"kind": "k0s"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:29:59.38681+00
23	23	default	k0s	{"kind": "k0s"}	\N	drift.appeared	{"message":"differences from the spec: 2 new, 2 in all","drift":[{"resource":{"kind":"host","name":"n2"},"path":"/services/k0sworker/active","change":"changed","desired":true,"actual":false,"repair":"automatic"},{"resource":{"kind":"node","name":"n2"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:30:01.712184+00
24	24	default	k0s	{"kind": "k0s"}	\N	cluster.degraded	{"message":"not ready: n2"}	2026-12-31 13:30:01.712505+00
25	25	default	k0s	{"kind": "k0s"}	01a2cc4b-1396-7470-8dcc-980bef0ea8bc	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-1396-7470-8dcc-980bef0ea8bc","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:02.007714+00
26	26	default	k0s	{"kind": "k0s"}	01a2cc4b-1396-7470-8dcc-980bef0ea8bc	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4b-1396-7470-8dcc-980bef0ea8bc","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:30:02.03147+00
27	27	default	k0s	{"kind": "k0s"}	01a2cc4b-1396-7470-8dcc-980bef0ea8bc	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-1396-7470-8dcc-980bef0ea8bc","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:03.379904+00
28	28	default	k0s	{"kind": "k0s"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:30:03.400413+00
29	29	default	k0s	{"kind": "k0s"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:30:03.400632+00
30	30	default	k3s	{}	01a2cc4b-2e64-72e3-b7fe-adba88ce8fb3	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-2e64-72e3-b7fe-adba88ce8fb3","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:08.871563+00
35	35	default	k3s	{"kind": "k3s"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:30:23.596067+00
31	31	default	k3s	{}	01a2cc4b-2e64-72e3-b7fe-adba88ce8fb3	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-2e64-72e3-b7fe-adba88ce8fb3","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:08.909578+00
32	32	default	k3s	{"kind": "k3s"}	01a2cc4b-3391-7665-b80d-1b6347a73672	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-3391-7665-b80d-1b6347a73672","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:10.194462+00
33	33	default	k3s	{"kind": "k3s"}	01a2cc4b-3391-7665-b80d-1b6347a73672	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4b-3391-7665-b80d-1b6347a73672","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:30:10.217578+00
34	34	default	k3s	{"kind": "k3s"}	01a2cc4b-3391-7665-b80d-1b6347a73672	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-3391-7665-b80d-1b6347a73672","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:23.588372+00
36	36	default	k3s	{"kind": "k3s"}	\N	drift.appeared	{"message":"differences from the spec: 2 new, 2 in all","drift":[{"resource":{"kind":"host","name":"n2"},"path":"/services/k3s-agent/active","change":"changed","desired":true,"actual":false,"repair":"automatic"},{"resource":{"kind":"node","name":"n2"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:30:25.683062+00
37	37	default	k3s	{"kind": "k3s"}	\N	cluster.degraded	{"message":"not ready: n2"}	2026-12-31 13:30:25.683885+00
38	38	default	k3s	{"kind": "k3s"}	01a2cc4b-70ec-7752-bd10-8d21682d5e93	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-70ec-7752-bd10-8d21682d5e93","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:25.90209+00
39	39	default	k3s	{"kind": "k3s"}	01a2cc4b-70ec-7752-bd10-8d21682d5e93	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4b-70ec-7752-bd10-8d21682d5e93","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:30:25.92761+00
40	40	default	k3s	{"kind": "k3s"}	01a2cc4b-70ec-7752-bd10-8d21682d5e93	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-70ec-7752-bd10-8d21682d5e93","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:26.910496+00
41	41	default	k3s	{"kind": "k3s"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:30:26.914913+00
42	42	default	k3s	{"kind": "k3s"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:30:26.915109+00
43	43	default	rke2	{}	01a2cc4b-884e-7065-996c-46fedb7181ca	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-884e-7065-996c-46fedb7181ca","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:31.888562+00
44	44	default	rke2	{}	01a2cc4b-884e-7065-996c-46fedb7181ca	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-884e-7065-996c-46fedb7181ca","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:31.935724+00
45	45	default	rke2	{"kind": "rke2"}	01a2cc4b-8dfa-7624-8028-c02879c17e4f	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-8dfa-7624-8028-c02879c17e4f","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:33.340118+00
46	46	default	rke2	{"kind": "rke2"}	01a2cc4b-8dfa-7624-8028-c02879c17e4f	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4b-8dfa-7624-8028-c02879c17e4f","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:30:33.357395+00
47	47	default	rke2	{"kind": "rke2"}	01a2cc4b-8dfa-7624-8028-c02879c17e4f	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-8dfa-7624-8028-c02879c17e4f","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:47.888624+00
48	48	default	rke2	{"kind": "rke2"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:30:47.894019+00
49	49	default	rke2	{"kind": "rke2"}	\N	drift.appeared	{"message":"differences from the spec: 2 new, 2 in all","drift":[{"resource":{"kind":"host","name":"n2"},"path":"/services/rke2-agent/active","change":"changed","desired":true,"actual":false,"repair":"automatic"},{"resource":{"kind":"node","name":"n2"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:30:49.803846+00
50	50	default	rke2	{"kind": "rke2"}	\N	cluster.degraded	{"message":"not ready: n2"}	2026-12-31 13:30:49.804291+00
51	51	default	rke2	{"kind": "rke2"}	01a2cc4b-cf14-751b-b73e-0ddc25b2601a	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-cf14-751b-b73e-0ddc25b2601a","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:50.005168+00
52	52	default	rke2	{"kind": "rke2"}	01a2cc4b-cf14-751b-b73e-0ddc25b2601a	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4b-cf14-751b-b73e-0ddc25b2601a","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:30:50.025312+00
53	53	default	rke2	{"kind": "rke2"}	01a2cc4b-cf14-751b-b73e-0ddc25b2601a	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-cf14-751b-b73e-0ddc25b2601a","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:50.85887+00
54	54	default	rke2	{"kind": "rke2"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:30:50.864131+00
55	55	default	rke2	{"kind": "rke2"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:30:50.864297+00
56	56	default	hetzner	{}	01a2cc4b-da1e-70e1-aca3-a501e458ec24	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-da1e-70e1-aca3-a501e458ec24","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:52.831736+00
57	57	default	hetzner	{}	01a2cc4b-da1e-70e1-aca3-a501e458ec24	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-da1e-70e1-aca3-a501e458ec24","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:30:52.857905+00
58	58	default	hetzner	{"kind": "hetzner"}	01a2cc4b-de8a-7537-a335-b13ab06a4f59	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4b-de8a-7537-a335-b13ab06a4f59","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:30:53.962768+00
59	59	default	hetzner	{"kind": "hetzner"}	01a2cc4b-de8a-7537-a335-b13ab06a4f59	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4b-de8a-7537-a335-b13ab06a4f59","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:30:53.975243+00
60	60	default	hetzner	{"kind": "hetzner"}	01a2cc4b-de8a-7537-a335-b13ab06a4f59	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4b-de8a-7537-a335-b13ab06a4f59","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:06.222627+00
61	61	default	hetzner	{"kind": "hetzner"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:31:06.229263+00
62	62	default	hetzner	{"kind": "hetzner"}	\N	drift.appeared	{"message":"differences from the spec: 1 new, 1 in all","drift":[{"resource":{"kind":"node","name":"hetzner-apps-1"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:31:07.712519+00
63	63	default	hetzner	{"kind": "hetzner"}	01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:07.865848+00
64	64	default	hetzner	{"kind": "hetzner"}	01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:07.877299+00
65	65	default	hetzner	{"kind": "hetzner"}	01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:08.194062+00
66	66	default	hetzner	{"kind": "hetzner"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:31:08.20992+00
67	67	default	gce	{}	01a2cc4c-2027-74de-b508-2098bed0ec4c	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-2027-74de-b508-2098bed0ec4c","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:10.761339+00
68	68	default	gce	{}	01a2cc4c-2027-74de-b508-2098bed0ec4c	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-2027-74de-b508-2098bed0ec4c","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:10.786489+00
69	69	default	gce	{"kind": "gce"}	01a2cc4c-2491-70dc-8960-2298491c940c	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-2491-70dc-8960-2298491c940c","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:11.890219+00
70	70	default	gce	{"kind": "gce"}	01a2cc4c-2491-70dc-8960-2298491c940c	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-2491-70dc-8960-2298491c940c","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:11.901266+00
71	71	default	gce	{"kind": "gce"}	01a2cc4c-2491-70dc-8960-2298491c940c	job.waiting	{"message":"reconcile job: waiting","job":{"id":"01a2cc4c-2491-70dc-8960-2298491c940c","kind":"reconcile","state":"waiting","requestedBy":"admin","waitingFor":"the cloud is still starting gce-control-1, gce-apps-1, or the way there"}}	2026-12-31 13:31:14.740963+00
72	72	default	gce	{"kind": "gce"}	01a2cc4c-2491-70dc-8960-2298491c940c	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-2491-70dc-8960-2298491c940c","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:16.311966+00
73	73	default	gce	{"kind": "gce"}	01a2cc4c-2491-70dc-8960-2298491c940c	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-2491-70dc-8960-2298491c940c","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:42.963314+00
74	74	default	gce	{"kind": "gce"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:31:42.969898+00
75	75	default	gce	{"kind": "gce"}	\N	drift.appeared	{"message":"differences from the spec: 1 new, 1 in all","drift":[{"resource":{"kind":"node","name":"gce-apps-1"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:31:44.741704+00
76	76	default	gce	{"kind": "gce"}	01a2cc4c-a5cf-7714-9deb-b191c657b361	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-a5cf-7714-9deb-b191c657b361","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:44.977027+00
77	77	default	gce	{"kind": "gce"}	01a2cc4c-a5cf-7714-9deb-b191c657b361	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-a5cf-7714-9deb-b191c657b361","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:44.988806+00
78	78	default	gce	{"kind": "gce"}	01a2cc4c-a5cf-7714-9deb-b191c657b361	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-a5cf-7714-9deb-b191c657b361","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:45.428506+00
79	79	default	gce	{"kind": "gce"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:31:45.434867+00
80	80	default	ovh	{}	01a2cc4c-bef0-7523-b144-fdba7e0e6095	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-bef0-7523-b144-fdba7e0e6095","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:51.410381+00
81	81	default	ovh	{}	01a2cc4c-bef0-7523-b144-fdba7e0e6095	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-bef0-7523-b144-fdba7e0e6095","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:51.440275+00
82	82	default	ovh	{"kind": "ovh"}	01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-c34f-7298-a72a-ef0897cb7e1e","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:52.528979+00
83	83	default	ovh	{"kind": "ovh"}	01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-c34f-7298-a72a-ef0897cb7e1e","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:52.543475+00
84	84	default	ovh	{"kind": "ovh"}	01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-c34f-7298-a72a-ef0897cb7e1e","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:53.408226+00
85	85	default	ovh	{"kind": "ovh"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:31:53.413882+00
86	86	default	ovh	{"kind": "ovh"}	\N	drift.appeared	{"message":"differences from the spec: 2 new, 2 in all","drift":[{"resource":{"kind":"node","name":"apps-node-96424b"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"},{"resource":{"kind":"node","name":"apps-node-b424bf"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:31:53.930498+00
87	87	default	ovh	{"kind": "ovh"}	01a2cc4c-c95c-7658-9f9b-ed9407eb896a	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-c95c-7658-9f9b-ed9407eb896a","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:54.078016+00
88	88	default	ovh	{"kind": "ovh"}	01a2cc4c-c95c-7658-9f9b-ed9407eb896a	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-c95c-7658-9f9b-ed9407eb896a","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:54.105764+00
89	89	default	ovh	{"kind": "ovh"}	01a2cc4c-c95c-7658-9f9b-ed9407eb896a	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-c95c-7658-9f9b-ed9407eb896a","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:54.294256+00
90	90	default	ovh	{"kind": "ovh"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:31:54.297587+00
91	91	default	eks	{}	01a2cc4c-da93-74ef-8630-8b8987d06b05	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-da93-74ef-8630-8b8987d06b05","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:58.484878+00
92	92	default	eks	{}	01a2cc4c-da93-74ef-8630-8b8987d06b05	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-da93-74ef-8630-8b8987d06b05","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:31:58.523531+00
93	93	default	eks	{"kind": "eks"}	01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:31:59.591491+00
94	94	default	eks	{"kind": "eks"}	01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:31:59.610071+00
95	95	default	eks	{"kind": "eks"}	01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:32:00.441284+00
96	96	default	eks	{"kind": "eks"}	\N	cluster.ready	{"message":"every node is ready"}	2026-12-31 13:32:00.445731+00
97	97	default	eks	{"kind": "eks"}	\N	drift.appeared	{"message":"differences from the spec: 2 new, 2 in all","drift":[{"resource":{"kind":"node","name":"i-ab7a59e0515059b77.eu-west-1.compute.internal"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"},{"resource":{"kind":"node","name":"i-c63f48b820e330ae6.eu-west-1.compute.internal"},"path":"/labels/tier","change":"changed","desired":"web","actual":"db","repair":"automatic"}]}	2026-12-31 13:32:00.93206+00
98	98	default	eks	{"kind": "eks"}	01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4c-e49f-72c3-9ea0-2e29935aba1d","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:32:01.056364+00
99	99	default	eks	{"kind": "eks"}	01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4c-e49f-72c3-9ea0-2e29935aba1d","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:32:01.069355+00
100	100	default	eks	{"kind": "eks"}	01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4c-e49f-72c3-9ea0-2e29935aba1d","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:32:01.257945+00
101	101	default	eks	{"kind": "eks"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:32:01.261021+00
102	102	default	attached	{}	01a2cc4d-014e-7254-b470-1ff5c754e4a6	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4d-014e-7254-b470-1ff5c754e4a6","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:32:08.400195+00
103	103	default	attached	{}	01a2cc4d-014e-7254-b470-1ff5c754e4a6	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4d-014e-7254-b470-1ff5c754e4a6","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:32:08.426393+00
104	104	default	attached	{"kind": "attached"}	01a2cc4d-05dd-735f-8430-b10f787e45bf	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4d-05dd-735f-8430-b10f787e45bf","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:32:09.566203+00
105	105	default	attached	{"kind": "attached"}	01a2cc4d-05dd-735f-8430-b10f787e45bf	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4d-05dd-735f-8430-b10f787e45bf","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:32:09.580852+00
106	106	default	attached	{"kind": "attached"}	01a2cc4d-05dd-735f-8430-b10f787e45bf	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4d-05dd-735f-8430-b10f787e45bf","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:32:10.355328+00
107	107	default	attached	{"kind": "attached"}	\N	cluster.ready	{"message":"Rancher says that it is ready"}	2026-12-31 13:32:10.359984+00
108	108	default	attached	{"kind": "attached"}	\N	drift.appeared	{"message":"differences from the spec: 1 new, 1 in all","drift":[{"resource":{"kind":"agent","name":"clusterAgent"},"path":"/tolerations/dedicated","change":"missing","desired":{"effect":"NoSchedule","key":"dedicated","value":"infra"},"repair":"automatic"}]}	2026-12-31 13:32:10.850304+00
109	109	default	attached	{"kind": "attached"}	01a2cc4d-0b3c-75ea-957e-5fbac952022d	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4d-0b3c-75ea-957e-5fbac952022d","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:32:10.941525+00
110	110	default	attached	{"kind": "attached"}	01a2cc4d-0b3c-75ea-957e-5fbac952022d	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4d-0b3c-75ea-957e-5fbac952022d","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:32:10.953439+00
111	111	default	attached	{"kind": "attached"}	01a2cc4d-0b3c-75ea-957e-5fbac952022d	job.succeeded	{"message":"reconcile job: succeeded","job":{"id":"01a2cc4d-0b3c-75ea-957e-5fbac952022d","kind":"reconcile","state":"succeeded","requestedBy":"admin"}}	2026-12-31 13:32:11.099656+00
112	112	default	attached	{"kind": "attached"}	\N	drift.cleared	{"message":"no difference is left"}	2026-12-31 13:32:11.101955+00
113	113	default	waiting	{}	01a2cc4d-1471-715d-924a-3c12a5dd0b47	job.queued	{"message":"reconcile job: queued","job":{"id":"01a2cc4d-1471-715d-924a-3c12a5dd0b47","kind":"reconcile","state":"queued","requestedBy":"admin"}}	2026-12-31 13:32:13.299102+00
114	114	default	waiting	{}	01a2cc4d-1471-715d-924a-3c12a5dd0b47	job.running	{"message":"reconcile job: running","job":{"id":"01a2cc4d-1471-715d-924a-3c12a5dd0b47","kind":"reconcile","state":"running","requestedBy":"admin"}}	2026-12-31 13:32:13.324087+00
115	115	default	waiting	{}	01a2cc4d-1471-715d-924a-3c12a5dd0b47	job.waiting	{"message":"reconcile job: waiting","job":{"id":"01a2cc4d-1471-715d-924a-3c12a5dd0b47","kind":"reconcile","state":"waiting","requestedBy":"admin","waitingFor":"ssh 127.0.0.1:1: connection refused; ssh 127.0.0.2:1: connection refused"}}	2026-12-31 13:32:13.353471+00
116	\N	default	k3s	{"kind": "k3s"}	01a2cc4d-1a67-7003-9767-5180fb29678e	job.queued	{"message":"reboot job: queued","job":{"id":"01a2cc4d-1a67-7003-9767-5180fb29678e","kind":"reboot","state":"queued","requestedBy":"admin"}}	2026-12-31 13:32:14.826086+00
\.


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.idempotency_keys (key, id, request_digest, audit_position, key_id, ciphertext, created_at) FROM stdin;
\.


--
-- Data for Name: job_steps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.job_steps (job_id, "position", step, state, started_at, finished_at, output, error) FROM stdin;
01a2cc49-f9f8-771b-b753-2832d021e11a	3	{"id":"configure/n1","action":"configure","host":"10.213.0.11","summary":"Write 6 files and start the services on n1","dependsOn":["claim/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:50.280683+00	2026-12-31 13:28:51.026628+00	wrote /etc/systemd/system/kubelet.service\nwrote /etc/systemd/system/kubewright-network.service\nwrote /usr/local/lib/kubewright/network\nwrote /etc/systemd/networkd.conf.d/kubewright.conf\nwrote /etc/sysctl.d/99-zz-kubewright.conf\nwrote /etc/containerd/config.toml\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	0	{"id":"checkRelease/v1.32.3/amd64","action":"checkRelease","summary":"Fetch the checksums of v1.32.3 for amd64","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:50.03101+00	2026-12-31 13:28:50.040927+00	4b40322703f6f58bf10ce934d853fb2f66d77de19a4edb90e546bb53b79b6f89  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/kubeadm\n643d455034acff253ee1da87f73e7cae94139a0167405afe5ad834c2bad2f51b  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/kubelet\n6484d0b96c3a39df70024ae5a1fc57f3323a4bb09172c0dec6b91536185c84a2  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/kubectl\na572e0b6f56c02d179fc69c82e939dedcb218b6a2599139d901734a2748771d1  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/busybox.tar\na3a504e545b9eceda8d7a45c8f0f19d8b2f18d3a1f7cbb78a0874851692cfff6  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/coredns.tar\n118f103d3b446cb089838eab5a8d081928b0b265a17edeb65cae3d552ea175ff  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/etcd.tar\n4e7c744f419925d5a5f40baf80745a6d1f4c51d35ea623541e2bbaf3a73b0815  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-apiserver.tar\n5d7efd5ec27d5a765fb70d6d918d6d9932905c9860c2e1be5482677ec4145931  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-controller-manager.tar\n0ce56f455b543413dd8dcac96609646f46da6f489b75f096367711ce910443ae  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-proxy.tar\n54d74889a3fd73dea36b6264507c2ab9505cc238f9f8ead8fda22149fbf6946c  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-scheduler.tar\n21ba2fb2365d393c1c8b72aa3dfb30391a685d30c3e7c8d5f33b3a551f051d05  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/pause.tar\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	8	{"id":"initialize/n1","action":"initialize","host":"10.213.0.11","summary":"Initialise the cluster on n1","dependsOn":["installRelease/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:04.207371+00	2026-12-31 13:29:17.431573+00	wrote /etc/kubewright/network\n[init] Using Kubernetes version: v1.32.3\n[preflight] Running pre-flight checks\n\t[WARNING SystemVerification]: cgroups v1 support is in maintenance mode, please migrate to cgroups v2\n[preflight] Pulling images required for setting up a Kubernetes cluster\n[preflight] This might take a minute or two, depending on the speed of your internet connection\n[preflight] You can also perform this action beforehand using 'kubeadm config images pull'\n[certs] Using certificateDir folder "/etc/kubernetes/pki"\n[certs] Using existing ca certificate authority\n[certs] Generating "apiserver" certificate and key\n[certs] apiserver serving cert is signed for DNS names [control-plane.kubewright.internal kubernetes kubernetes.default kubernetes.default.svc kubernetes.default.svc.cluster.local n1] and IPs [10.96.0.1 10.213.0.11]\n[certs] Generating "apiserver-kubelet-client" certificate and key\n[certs] Using existing front-proxy-ca certificate authority\n[certs] Generating "front-proxy-client" certificate and key\n[certs] Using existing etcd/ca certificate authority\n[certs] Generating "etcd/server" certificate and key\n[certs] etcd/server serving cert is signed for DNS names [localhost n1] and IPs [10.213.0.11 127.0.0.1 ::1]\n[certs] Generating "etcd/peer" certificate and key\n[certs] etcd/peer serving cert is signed for DNS names [localhost n1] and IPs [10.213.0.11 127.0.0.1 ::1]\n[certs] Generating "etcd/healthcheck-client" certificate and key\n[certs] Generating "apiserver-etcd-client" certificate and key\n[certs] Using the existing "sa" key\n[kubeconfig] Using kubeconfig folder "/etc/kubernetes"\n[kubeconfig] Writing "admin.conf" kubeconfig file\n[kubeconfig] Writing "super-admin.conf" kubeconfig file\n[kubeconfig] Writing "kubelet.conf" kubeconfig file\n[kubeconfig] Writing "controller-manager.conf" kubeconfig file\n[kubeconfig] Writing "scheduler.conf" kubeconfig file\n[etcd] Creating static Pod manifest for local etcd in "/etc/kubernetes/manifests"\n[control-plane] Using manifest folder "/etc/kubernetes/manifests"\n[control-plane] Creating static Pod manifest for "kube-apiserver"\n[control-plane] Creating static Pod manifest for "kube-controller-manager"\n[control-plane] Creating static Pod manifest for "kube-scheduler"\n[kubelet-start] Writing kubelet environment file with flags to file "/var/lib/kubelet/kubeadm-flags.env"\n[kubelet-start] Writing kubelet configuration to file "/var/lib/kubelet/config.yaml"\n[kubelet-start] Starting the kubelet\n[wait-control-plane] Waiting for the kubelet to boot up the control plane as static Pods from directory "/etc/kubernetes/manifests"\n[kubelet-check] Waiting for a healthy kubelet at http://127.0.0.1:10248/healthz. This can take up to 4m0s\n[kubelet-check] The kubelet is healthy after 1.523468606s\n[api-check] Waiting for a healthy API server. This can take up to 4m0s\n[api-check] The API server is healthy after 9.011816193s\n[upload-config] Storing the configuration used in ConfigMap "kubeadm-config" in the "kube-system" Namespace\n[kubelet] Creating a ConfigMap "kubelet-config" in namespace kube-system with the configuration for the kubelets in the cluster\n[upload-certs] Skipping phase. Please see --upload-certs\n[mark-control-plane] Marking the node n1 as control-plane by adding the labels: [node-role.kubernetes.io/control-plane node.kubernetes.io/exclude-from-external-load-balancers]\n[mark-control-plane] Marking the node n1 as control-plane by adding the taints [node-role.kubernetes.io/control-plane:NoSchedule]\n[bootstrap-token] Configuring bootstrap tokens, cluster-info ConfigMap, RBAC Roles\n[bootstrap-token] Configured RBAC rules to allow Node Bootstrap tokens to get nodes\n[bootstrap-token] Configured RBAC rules to allow Node Bootstrap tokens to post CSRs in order for nodes to get long term certificate credentials\n[bootstrap-token] Configured RBAC rules to allow the csrapprover controller automatically approve CSRs from a Node Bootstrap Token\n[bootstrap-token] Configured RBAC rules to allow certificate rotation for all node client certificates in the cluster\n[bootstrap-token] Creating the "cluster-info" ConfigMap in the "kube-public" namespace\n[kubelet-finalize] Updating "/etc/kubernetes/kubelet.conf" to point to a rotatable kubelet client certificate and key\n[addons] Applied essential addon: CoreDNS\n[addons] Applied essential addon: kube-proxy\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	1	{"id":"enroll","action":"enroll","summary":"Record the identity of 2 hosts","dependsOn":["checkRelease/v1.32.3/amd64"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:50.054589+00	2026-12-31 13:28:50.170768+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	4	{"id":"installRelease/n1","action":"installRelease","host":"10.213.0.11","summary":"Install v1.32.3 on n1","dependsOn":["configure/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:51.031039+00	2026-12-31 13:29:04.198243+00	installed kubeadm v1.32.3\ninstalled kubelet v1.32.3\ninstalled kubectl v1.32.3\nimported images/busybox.tar\nimported images/coredns.tar\nimported images/etcd.tar\nimported images/kube-apiserver.tar\nimported images/kube-controller-manager.tar\nimported images/kube-proxy.tar\nimported images/kube-scheduler.tar\nimported images/pause.tar\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	11	{"id":"adjust/proxyFailover","action":"adjust","summary":"Let kube-proxy fail over among the controllers","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:17.480817+00	2026-12-31 13:29:17.594682+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	2	{"id":"claim/n1","action":"claim","host":"10.213.0.11","summary":"Claim n1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:50.177615+00	2026-12-31 13:28:50.268367+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	5	{"id":"claim/n2","action":"claim","host":"10.213.0.12","summary":"Claim n2 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:50.192246+00	2026-12-31 13:28:50.27774+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	9	{"id":"establish","action":"establish","summary":"Record the cluster as established","dependsOn":["initialize/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:17.434894+00	2026-12-31 13:29:17.47106+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	10	{"id":"adjust/accessRoles","action":"adjust","summary":"Bind the roles that kubeconfigs use","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:17.477094+00	2026-12-31 13:29:17.603001+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	6	{"id":"configure/n2","action":"configure","host":"10.213.0.12","summary":"Write 6 files and start the services on n2","dependsOn":["claim/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:28:50.282516+00	2026-12-31 13:28:50.950589+00	wrote /etc/systemd/system/kubelet.service\nwrote /etc/systemd/system/kubewright-network.service\nwrote /usr/local/lib/kubewright/network\nwrote /etc/systemd/networkd.conf.d/kubewright.conf\nwrote /etc/sysctl.d/99-zz-kubewright.conf\nwrote /etc/containerd/config.toml\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	7	{"id":"installRelease/n2","action":"installRelease","host":"10.213.0.12","summary":"Install v1.32.3 on n2","dependsOn":["installRelease/n1","configure/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:04.200392+00	2026-12-31 13:29:10.596798+00	installed kubeadm v1.32.3\ninstalled kubelet v1.32.3\nimported images/busybox.tar\nimported images/coredns.tar\nimported images/kube-proxy.tar\nimported images/pause.tar\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	13	{"id":"awaitRegistered","action":"awaitRegistered","summary":"Wait for 2 nodes to register, then plan networking and templates","dependsOn":["establish","join/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:22.926+00	2026-12-31 13:29:22.942051+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	12	{"id":"join/n2","action":"join","host":"10.213.0.12","summary":"Join n2 as a worker","dependsOn":["installRelease/n2","establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:17.489487+00	2026-12-31 13:29:22.921409+00	wrote /etc/kubewright/network\n[preflight] Running pre-flight checks\n\t[WARNING SystemVerification]: cgroups v1 support is in maintenance mode, please migrate to cgroups v2\n[preflight] Reading configuration from the "kubeadm-config" ConfigMap in namespace "kube-system"...\n[preflight] Use 'kubeadm init phase upload-config --config your-config.yaml' to re-upload it.\n[kubelet-start] Writing kubelet configuration to file "/var/lib/kubelet/config.yaml"\n[kubelet-start] Writing kubelet environment file with flags to file "/var/lib/kubelet/kubeadm-flags.env"\n[kubelet-start] Starting the kubelet\n[kubelet-check] Waiting for a healthy kubelet at http://127.0.0.1:10248/healthz. This can take up to 4m0s\n[kubelet-check] The kubelet is healthy after 1.002006881s\n[kubelet-start] Waiting for the kubelet to perform the TLS Bootstrap\n\nThis node has joined the cluster:\n* Certificate signing request was sent to apiserver and a response was received.\n* The Kubelet was informed of the new secure connection details.\n\nRun 'kubectl get nodes' on the control-plane to see this node join the cluster.\n\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	15	{"id":"configureNetwork/n1","action":"configureNetwork","host":"10.213.0.11","summary":"Set up networking on n1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:23.344784+00	2026-12-31 13:29:23.59321+00	wrote /etc/kubewright/network\nwrote /etc/cni/net.d/10-kubewright.conflist\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	16	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:23.346987+00	2026-12-31 13:29:23.446501+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	0	{"id":"checkRelease/v1.32.3+k0s.0/amd64","action":"checkRelease","summary":"Fetch the checksums of v1.32.3+k0s.0 for amd64","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:45.22728+00	2026-12-31 13:29:45.243793+00	07f81507fcf092146e2dde35530482a24ad099effc57d1f835271e64f2ffe9a6  http://10.213.0.1:8080/stand-ins/k0s/v1.32.3%2Bk0s.0/amd64/k0s\na572e0b6f56c02d179fc69c82e939dedcb218b6a2599139d901734a2748771d1  http://10.213.0.1:8080/stand-ins/k0s/v1.32.3%2Bk0s.0/amd64/images/busybox.tar\n1ee332c9fe7827522920a5ea4b7d76952d9dd54354312400ffc31b2b02fc0575  http://10.213.0.1:8080/stand-ins/k0s/v1.32.3%2Bk0s.0/amd64/images/coredns.tar\n21ba2fb2365d393c1c8b72aa3dfb30391a685d30c3e7c8d5f33b3a551f051d05  http://10.213.0.1:8080/stand-ins/k0s/v1.32.3%2Bk0s.0/amd64/images/pause.tar\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	20	{"id":"identify","action":"identify","summary":"Record the identity of the cluster's data","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:23.359278+00	2026-12-31 13:29:23.365735+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	14	{"id":"applyTemplate/n1","action":"applyTemplate","host":"10.213.0.11","summary":"Apply the template of pool control to n1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:23.342848+00	2026-12-31 13:29:23.415102+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	17	{"id":"configureNetwork/n2","action":"configureNetwork","host":"10.213.0.12","summary":"Set up networking on n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:23.356176+00	2026-12-31 13:29:23.635244+00	wrote /etc/kubewright/network\nwrote /etc/cni/net.d/10-kubewright.conflist\n	\N
01a2cc49-f9f8-771b-b753-2832d021e11a	18	{"id":"awaitReady","action":"awaitReady","summary":"Wait for 2 nodes to be Ready","dependsOn":["configureNetwork/n1","configureNetwork/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:23.642202+00	2026-12-31 13:29:24.32973+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	1	{"id":"enroll","action":"enroll","summary":"Record the identity of 2 hosts","dependsOn":["checkRelease/v1.32.3+k0s.0/amd64"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:45.2553+00	2026-12-31 13:29:45.399226+00		\N
01a2cc49-f9f8-771b-b753-2832d021e11a	19	{"id":"adjust/dnsSpread","action":"adjust","summary":"Spread CoreDNS over the nodes","dependsOn":["awaitReady"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:24.335068+00	2026-12-31 13:29:24.370937+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	2	{"id":"claim/n1","action":"claim","host":"10.213.0.11","summary":"Claim n1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:45.403004+00	2026-12-31 13:29:45.477351+00		\N
01a2cc4a-9360-70ba-bff1-5efcefcea69b	0	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:29.534828+00	2026-12-31 13:29:29.576244+00		\N
01a2cc4a-9360-70ba-bff1-5efcefcea69b	1	{"id":"configure/n2","action":"configure","host":"10.213.0.12","summary":"Start the services on n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:29.538941+00	2026-12-31 13:29:30.081087+00		\N
01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	0	{"id":"backup","action":"backup","summary":"Back up etcd and the keys, through n1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:31.897572+00	2026-12-31 13:29:32.916261+00	stored 20261231T132931Z-manual-d6e3fa25-df9e7eb3	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	3	{"id":"configure/n1","action":"configure","host":"10.213.0.11","summary":"Write 4 files and start the services on n1","dependsOn":["claim/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:45.496226+00	2026-12-31 13:29:46.092558+00	wrote /etc/systemd/system/kubewright-network.service\nwrote /usr/local/lib/kubewright/network\nwrote /etc/systemd/networkd.conf.d/kubewright.conf\nwrote /etc/sysctl.d/99-zz-kubewright.conf\n	\N
01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	1	{"id":"noteBackup","action":"noteBackup","summary":"Record the time of the backup","dependsOn":["backup"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:32.918911+00	2026-12-31 13:29:32.922484+00		\N
01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	2	{"id":"noteProgress","action":"noteProgress","summary":"Record how far the job has come","dependsOn":["noteBackup"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:32.923781+00	2026-12-31 13:29:32.926261+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	1	{"id":"enroll","action":"enroll","summary":"Record the identity of 2 hosts","dependsOn":["checkRelease/v1.32.3+k3s1/amd64"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.342803+00	2026-12-31 13:30:10.51076+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	5	{"id":"claim/n2","action":"claim","host":"10.213.0.12","summary":"Claim n2 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:45.416267+00	2026-12-31 13:29:45.504911+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	0	{"id":"checkRelease/v1.32.3+k3s1/amd64","action":"checkRelease","summary":"Fetch the checksums of v1.32.3+k3s1 for amd64","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.330828+00	2026-12-31 13:30:10.336874+00	b07fb4b294dd026b5def5904739fda3e1c5922f544da8f112337134ee1fe6a5e  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/k3s\na572e0b6f56c02d179fc69c82e939dedcb218b6a2599139d901734a2748771d1  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/images/busybox.tar\n1ee332c9fe7827522920a5ea4b7d76952d9dd54354312400ffc31b2b02fc0575  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/images/coredns.tar\n21ba2fb2365d393c1c8b72aa3dfb30391a685d30c3e7c8d5f33b3a551f051d05  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/images/pause.tar\n	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	14	{"id":"identify","action":"identify","summary":"Record the identity of the cluster's data","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:59.01959+00	2026-12-31 13:29:59.026351+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	6	{"id":"configure/n2","action":"configure","host":"10.213.0.12","summary":"Write 4 files and start the services on n2","dependsOn":["claim/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:45.515159+00	2026-12-31 13:29:46.138273+00	wrote /etc/systemd/system/kubewright-network.service\nwrote /usr/local/lib/kubewright/network\nwrote /etc/systemd/networkd.conf.d/kubewright.conf\nwrote /etc/sysctl.d/99-zz-kubewright.conf\n	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	4	{"id":"installRelease/n1","action":"installRelease","host":"10.213.0.11","summary":"Install v1.32.3+k0s.0 on n1","dependsOn":["configure/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:46.098892+00	2026-12-31 13:29:46.454825+00	installed k0s v1.32.3+k0s.0\n	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	13	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:59.010874+00	2026-12-31 13:29:59.04643+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	7	{"id":"installRelease/n2","action":"installRelease","host":"10.213.0.12","summary":"Install v1.32.3+k0s.0 on n2","dependsOn":["installRelease/n1","configure/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:46.466947+00	2026-12-31 13:29:46.724734+00	installed k0s v1.32.3+k0s.0\n	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	8	{"id":"initialize/n1","action":"initialize","host":"10.213.0.11","summary":"Initialise the cluster on n1","dependsOn":["installRelease/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:46.474086+00	2026-12-31 13:29:54.2632+00	wrote /etc/kubewright/network\n	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	9	{"id":"establish","action":"establish","summary":"Record the cluster as established","dependsOn":["initialize/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:54.264619+00	2026-12-31 13:29:54.271667+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	2	{"id":"claim/n1","action":"claim","host":"10.213.0.11","summary":"Claim n1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.518863+00	2026-12-31 13:30:10.588036+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	3	{"id":"installRelease/n1","action":"installRelease","host":"10.213.0.11","summary":"Install v1.32.3+k3s1 on n1","dependsOn":["claim/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.590856+00	2026-12-31 13:30:10.958211+00	installed k3s v1.32.3+k3s1\n	\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	10	{"id":"adjust/accessRoles","action":"adjust","summary":"Bind the roles that kubeconfigs use","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:54.27276+00	2026-12-31 13:29:54.433912+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	11	{"id":"join/n2","action":"join","host":"10.213.0.12","summary":"Join n2 as a worker","dependsOn":["installRelease/n2","establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:54.282114+00	2026-12-31 13:29:58.776531+00	wrote /etc/kubewright/network\n	\N
01a2cc4b-1396-7470-8dcc-980bef0ea8bc	0	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:02.327442+00	2026-12-31 13:30:02.357763+00		\N
01a2cc4a-d182-706d-92a7-c3b4b4f49176	12	{"id":"awaitRegistered","action":"awaitRegistered","summary":"Wait for 1 node to register, then plan networking and templates","dependsOn":["join/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:29:58.779556+00	2026-12-31 13:29:58.79496+00		\N
01a2cc4b-1396-7470-8dcc-980bef0ea8bc	1	{"id":"configure/n2","action":"configure","host":"10.213.0.12","summary":"Start the services on n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:02.339001+00	2026-12-31 13:30:03.097334+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	7	{"id":"awaitPool/apps","action":"awaitPool","summary":"Wait for the nodes of apps to be Ready","dependsOn":["createPool/apps"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:53.018898+00	2026-12-31 13:31:53.245436+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	5	{"id":"installRelease/n2","action":"installRelease","host":"10.213.0.12","summary":"Install v1.32.3+k3s1 on n2","dependsOn":["installRelease/n1","claim/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.966918+00	2026-12-31 13:30:11.209968+00	installed k3s v1.32.3+k3s1\n	\N
01a2cc4b-3391-7665-b80d-1b6347a73672	4	{"id":"claim/n2","action":"claim","host":"10.213.0.12","summary":"Claim n2 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.527744+00	2026-12-31 13:30:10.628049+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	7	{"id":"establish","action":"establish","summary":"Record the cluster as established","dependsOn":["initialize/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:19.614549+00	2026-12-31 13:30:19.622824+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	6	{"id":"initialize/n1","action":"initialize","host":"10.213.0.11","summary":"Initialise the cluster on n1","dependsOn":["installRelease/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:10.972866+00	2026-12-31 13:30:19.610696+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	9	{"id":"join/n2","action":"join","host":"10.213.0.12","summary":"Join n2 as a worker","dependsOn":["installRelease/n2","establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:19.637728+00	2026-12-31 13:30:23.044929+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	8	{"id":"adjust/accessRoles","action":"adjust","summary":"Bind the roles that kubeconfigs use","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:19.626932+00	2026-12-31 13:30:19.722276+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	8	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:53.32223+00	2026-12-31 13:31:53.325952+00		\N
01a2cc4c-c95c-7658-9f9b-ed9407eb896a	0	{"id":"applyPoolTemplate/apps","action":"applyPoolTemplate","summary":"Apply the pool's template to apps-node-96424b, apps-node-b424bf","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:54.191186+00	2026-12-31 13:31:54.21187+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	0	{"id":"checkRelease/v1.32.3+rke2r1/amd64","action":"checkRelease","summary":"Fetch the checksums of v1.32.3+rke2r1 for amd64","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:33.518982+00	2026-12-31 13:30:33.530636+00	dbacf64521eb54bb45951e527333754feb5f084b557087424c9fed36d2f2794b  http://10.213.0.1:8080/stand-ins/rke2/v1.32.3%2Brke2r1/amd64/rke2.tar.gz\na572e0b6f56c02d179fc69c82e939dedcb218b6a2599139d901734a2748771d1  http://10.213.0.1:8080/stand-ins/rke2/v1.32.3%2Brke2r1/amd64/images/busybox.tar\n1ee332c9fe7827522920a5ea4b7d76952d9dd54354312400ffc31b2b02fc0575  http://10.213.0.1:8080/stand-ins/rke2/v1.32.3%2Brke2r1/amd64/images/coredns.tar\n21ba2fb2365d393c1c8b72aa3dfb30391a685d30c3e7c8d5f33b3a551f051d05  http://10.213.0.1:8080/stand-ins/rke2/v1.32.3%2Brke2r1/amd64/images/pause.tar\n	\N
01a2cc4b-3391-7665-b80d-1b6347a73672	10	{"id":"awaitRegistered","action":"awaitRegistered","summary":"Wait for 2 nodes to register, then plan networking and templates","dependsOn":["establish","join/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:23.046178+00	2026-12-31 13:30:23.066644+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	10	{"id":"awaitRegistered","action":"awaitRegistered","summary":"Wait for 2 nodes to register, then plan networking and templates","dependsOn":["establish","join/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:47.360727+00	2026-12-31 13:30:47.377939+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	1	{"id":"enroll","action":"enroll","summary":"Record the identity of 2 hosts","dependsOn":["checkRelease/v1.32.3+rke2r1/amd64"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:33.537529+00	2026-12-31 13:30:33.702983+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	5	{"id":"installRelease/n2","action":"installRelease","host":"10.213.0.12","summary":"Install v1.32.3+rke2r1 on n2","dependsOn":["installRelease/n1","claim/n2"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:34.630823+00	2026-12-31 13:30:35.422635+00	installed rke2 v1.32.3+rke2r1\n	\N
01a2cc4b-3391-7665-b80d-1b6347a73672	13	{"id":"identify","action":"identify","summary":"Record the identity of the cluster's data","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:23.320272+00	2026-12-31 13:30:23.329189+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	11	{"id":"applyTemplate/n1","action":"applyTemplate","host":"10.213.0.11","summary":"Apply the template of pool control to n1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:23.298034+00	2026-12-31 13:30:23.33277+00		\N
01a2cc4b-3391-7665-b80d-1b6347a73672	12	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:23.301062+00	2026-12-31 13:30:23.368051+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	6	{"id":"initialize/n1","action":"initialize","host":"10.213.0.11","summary":"Initialise the cluster on n1","dependsOn":["installRelease/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:34.638725+00	2026-12-31 13:30:44.273595+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	2	{"id":"claim/n1","action":"claim","host":"10.213.0.11","summary":"Claim n1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:33.706013+00	2026-12-31 13:30:33.801354+00		\N
01a2cc4b-70ec-7752-bd10-8d21682d5e93	0	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:26.090811+00	2026-12-31 13:30:26.110167+00		\N
01a2cc4b-70ec-7752-bd10-8d21682d5e93	1	{"id":"configure/n2","action":"configure","host":"10.213.0.12","summary":"Start the services on n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:26.101583+00	2026-12-31 13:30:26.587428+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	7	{"id":"establish","action":"establish","summary":"Record the cluster as established","dependsOn":["initialize/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:44.275983+00	2026-12-31 13:30:44.282833+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	4	{"id":"claim/n2","action":"claim","host":"10.213.0.12","summary":"Claim n2 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:33.718997+00	2026-12-31 13:30:33.82306+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	3	{"id":"installRelease/n1","action":"installRelease","host":"10.213.0.11","summary":"Install v1.32.3+rke2r1 on n1","dependsOn":["claim/n1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:33.807576+00	2026-12-31 13:30:34.627954+00	installed rke2 v1.32.3+rke2r1\n	\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	12	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:47.595919+00	2026-12-31 13:30:47.645738+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	8	{"id":"adjust/accessRoles","action":"adjust","summary":"Bind the roles that kubeconfigs use","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:44.287072+00	2026-12-31 13:30:44.346056+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	9	{"id":"join/n2","action":"join","host":"10.213.0.12","summary":"Join n2 as a worker","dependsOn":["installRelease/n2","establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:44.291116+00	2026-12-31 13:30:47.358951+00		\N
01a2cc4b-cf14-751b-b73e-0ddc25b2601a	1	{"id":"configure/n2","action":"configure","host":"10.213.0.12","summary":"Start the services on n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:50.215679+00	2026-12-31 13:30:50.661158+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	11	{"id":"applyTemplate/n1","action":"applyTemplate","host":"10.213.0.11","summary":"Apply the template of pool control to n1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:47.592828+00	2026-12-31 13:30:47.628178+00		\N
01a2cc4b-8dfa-7624-8028-c02879c17e4f	13	{"id":"identify","action":"identify","summary":"Record the identity of the cluster's data","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:47.609245+00	2026-12-31 13:30:47.63281+00		\N
01a2cc4b-cf14-751b-b73e-0ddc25b2601a	0	{"id":"applyTemplate/n2","action":"applyTemplate","host":"10.213.0.12","summary":"Apply the template of pool apps to n2","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:50.209412+00	2026-12-31 13:30:50.243113+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	0	{"id":"checkCatalogue","action":"checkCatalogue","summary":"Check the types, images and places against the cloud's catalogue","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.010857+00	2026-12-31 13:30:54.023843+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	1	{"id":"orderServers","action":"orderServers","summary":"Record the names of hetzner-control-1, hetzner-apps-1","dependsOn":["checkCatalogue"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.030899+00	2026-12-31 13:30:54.038816+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	2	{"id":"createResource/network/hetzner-network","action":"createResource","summary":"Create the network hetzner-network","dependsOn":["orderServers"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.042547+00	2026-12-31 13:30:54.054111+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	3	{"id":"createResource/sshKey/hetzner-147f7573","action":"createResource","summary":"Create the sshKey hetzner-147f7573","dependsOn":["createResource/network/hetzner-network"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.056204+00	2026-12-31 13:30:54.061593+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	4	{"id":"createResource/firewall/hetzner-firewall","action":"createResource","summary":"Create the firewall hetzner-firewall","dependsOn":["createResource/sshKey/hetzner-147f7573"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.062939+00	2026-12-31 13:30:54.324871+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	17	{"id":"enroll","action":"enroll","summary":"Record the identity of 2 hosts","dependsOn":["checkRelease/v1.32.3+k3s1/amd64"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.701993+00	2026-12-31 13:30:56.794796+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	12	{"id":"noteServers","action":"noteServers","summary":"Record the cloud's IDs, addresses and host keys","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.36892+00	2026-12-31 13:30:56.374845+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	5	{"id":"createResource/placementGroup/hetzner-apps-spread1","action":"createResource","summary":"Create the placementGroup hetzner-apps-spread1","dependsOn":["createResource/firewall/hetzner-firewall"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.331023+00	2026-12-31 13:30:54.339009+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	6	{"id":"createResource/placementGroup/hetzner-control-spread1","action":"createResource","summary":"Create the placementGroup hetzner-control-spread1","dependsOn":["createResource/firewall/hetzner-firewall"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.335157+00	2026-12-31 13:30:54.342833+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	16	{"id":"checkRelease/v1.32.3+k3s1/amd64","action":"checkRelease","summary":"Fetch the checksums of v1.32.3+k3s1 for amd64","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.69094+00	2026-12-31 13:30:56.700028+00	b07fb4b294dd026b5def5904739fda3e1c5922f544da8f112337134ee1fe6a5e  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/k3s\na572e0b6f56c02d179fc69c82e939dedcb218b6a2599139d901734a2748771d1  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/images/busybox.tar\n1ee332c9fe7827522920a5ea4b7d76952d9dd54354312400ffc31b2b02fc0575  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/images/coredns.tar\n21ba2fb2365d393c1c8b72aa3dfb30391a685d30c3e7c8d5f33b3a551f051d05  http://10.213.0.1:8080/stand-ins/k3s/v1.32.3%2Bk3s1/amd64/images/pause.tar\n	\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	18	{"id":"claim/hetzner-control-1","action":"claim","host":"10.213.0.130","summary":"Claim hetzner-control-1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.798888+00	2026-12-31 13:30:56.830736+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	13	{"id":"replaceHostKey/hetzner-control-1","action":"replaceHostKey","summary":"Replace the one-time host key of hetzner-control-1","dependsOn":["noteServers"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.375974+00	2026-12-31 13:30:56.55403+00	ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICOKB85G9M0C8E5+OZQhn8qLyz5H/jx0PteucuynOg9X	\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	7	{"id":"createResource/loadBalancer/hetzner-api","action":"createResource","summary":"Create the loadBalancer hetzner-api","dependsOn":["createResource/placementGroup/hetzner-apps-spread1","createResource/placementGroup/hetzner-control-spread1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.344085+00	2026-12-31 13:30:54.614868+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	9	{"id":"createServers/hetzner-control-1","action":"createServers","summary":"Create hetzner-control-1","dependsOn":["orderServers","createResource/placementGroup/hetzner-apps-spread1","createResource/placementGroup/hetzner-control-spread1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.35093+00	2026-12-31 13:30:54.619489+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	8	{"id":"createServers/hetzner-apps-1","action":"createServers","summary":"Create hetzner-apps-1","dependsOn":["orderServers","createResource/placementGroup/hetzner-apps-spread1","createResource/placementGroup/hetzner-control-spread1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:54.347029+00	2026-12-31 13:30:54.622811+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	14	{"id":"replaceHostKey/hetzner-apps-1","action":"replaceHostKey","summary":"Replace the one-time host key of hetzner-apps-1","dependsOn":["noteServers"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.379063+00	2026-12-31 13:30:56.558391+00	ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMCmbF2aNdcuZ0kYUl00sVELq1UF+TIp8DERIMk4mJK5	\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	10	{"id":"noteServers","action":"noteServers","summary":"Record the cloud's IDs, addresses and host keys","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:55.690877+00	2026-12-31 13:30:55.698852+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	11	{"id":"awaitServers","action":"awaitServers","summary":"Wait for hetzner-control-1, hetzner-apps-1 to boot, then plan the joining","dependsOn":["noteServers"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:55.701006+00	2026-12-31 13:30:56.322106+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	20	{"id":"claim/hetzner-apps-1","action":"claim","host":"10.213.0.129","summary":"Claim hetzner-apps-1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.805473+00	2026-12-31 13:30:56.843101+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	15	{"id":"noteServers","action":"noteServers","summary":"Record the cloud's IDs, addresses and host keys","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.610926+00	2026-12-31 13:30:56.617176+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	23	{"id":"establish","action":"establish","summary":"Record the cluster as established","dependsOn":["initialize/hetzner-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:02.934887+00	2026-12-31 13:31:02.941949+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	19	{"id":"installRelease/hetzner-control-1","action":"installRelease","host":"10.213.0.130","summary":"Install v1.32.3+k3s1 on hetzner-control-1","dependsOn":["claim/hetzner-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:56.832407+00	2026-12-31 13:30:57.065519+00	installed k3s v1.32.3+k3s1\n	\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	21	{"id":"installRelease/hetzner-apps-1","action":"installRelease","host":"10.213.0.129","summary":"Install v1.32.3+k3s1 on hetzner-apps-1","dependsOn":["installRelease/hetzner-control-1","claim/hetzner-apps-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:57.069459+00	2026-12-31 13:30:57.243998+00	installed k3s v1.32.3+k3s1\n	\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	22	{"id":"initialize/hetzner-control-1","action":"initialize","host":"10.213.0.130","summary":"Initialise the cluster on hetzner-control-1","dependsOn":["installRelease/hetzner-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:30:57.075411+00	2026-12-31 13:31:02.933204+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	24	{"id":"adjust/accessRoles","action":"adjust","summary":"Bind the roles that kubeconfigs use","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:02.942811+00	2026-12-31 13:31:02.980532+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	8	{"id":"createResource/instanceTemplate/gce-control-d3f5d614","action":"createResource","summary":"Create the instanceTemplate gce-control-d3f5d614","dependsOn":["createResource/firewall/gce-internal","createResource/firewall/gce-tcp22","createResource/firewall/gce-tcp6443","createResource/firewall/gce-checks"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.794821+00	2026-12-31 13:31:13.057315+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	25	{"id":"join/hetzner-apps-1","action":"join","host":"10.213.0.129","summary":"Join hetzner-apps-1 as a worker","dependsOn":["installRelease/hetzner-apps-1","establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:02.944422+00	2026-12-31 13:31:05.881626+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	0	{"id":"checkCatalogue","action":"checkCatalogue","summary":"Check the types, images and places against the cloud's catalogue","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:11.950847+00	2026-12-31 13:31:11.966174+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	26	{"id":"awaitRegistered","action":"awaitRegistered","summary":"Wait for 2 nodes to register, then plan networking and templates","dependsOn":["establish","join/hetzner-apps-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:05.886983+00	2026-12-31 13:31:05.895955+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	9	{"id":"createResource/instanceTemplate/gce-apps-834fe467","action":"createResource","summary":"Create the instanceTemplate gce-apps-834fe467","dependsOn":["createResource/firewall/gce-internal","createResource/firewall/gce-tcp22","createResource/firewall/gce-tcp6443","createResource/firewall/gce-checks"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.799254+00	2026-12-31 13:31:13.060577+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	1	{"id":"orderServers","action":"orderServers","summary":"Record the names of gce-control-1, gce-apps-1","dependsOn":["checkCatalogue"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:11.970951+00	2026-12-31 13:31:11.97878+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	4	{"id":"createResource/firewall/gce-internal","action":"createResource","summary":"Create the firewall gce-internal","dependsOn":["createResource/subnetwork/gce-nodes"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.514864+00	2026-12-31 13:31:12.777303+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	29	{"id":"identify","action":"identify","summary":"Record the identity of the cluster's data","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:06.037565+00	2026-12-31 13:31:06.044036+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	27	{"id":"applyTemplate/hetzner-control-1","action":"applyTemplate","host":"10.213.0.130","summary":"Apply the template of pool control to hetzner-control-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:06.027833+00	2026-12-31 13:31:06.049214+00		\N
01a2cc4b-de8a-7537-a335-b13ab06a4f59	28	{"id":"applyTemplate/hetzner-apps-1","action":"applyTemplate","host":"10.213.0.129","summary":"Apply the template of pool apps to hetzner-apps-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:06.032436+00	2026-12-31 13:31:06.06662+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	2	{"id":"createResource/network/gce-network","action":"createResource","summary":"Create the network gce-network","dependsOn":["orderServers"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:11.982823+00	2026-12-31 13:31:12.244571+00		\N
01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	0	{"id":"applyTemplate/hetzner-apps-1","action":"applyTemplate","host":"10.213.0.129","summary":"Apply the template of pool apps to hetzner-apps-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:08.012876+00	2026-12-31 13:31:08.033389+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	5	{"id":"createResource/firewall/gce-tcp22","action":"createResource","summary":"Create the firewall gce-tcp22","dependsOn":["createResource/subnetwork/gce-nodes"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.519237+00	2026-12-31 13:31:12.783381+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	3	{"id":"createResource/subnetwork/gce-nodes","action":"createResource","summary":"Create the subnetwork gce-nodes","dependsOn":["createResource/network/gce-network"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.247812+00	2026-12-31 13:31:12.511106+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	0	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:59.634031+00	2026-12-31 13:31:59.641576+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	6	{"id":"createResource/firewall/gce-tcp6443","action":"createResource","summary":"Create the firewall gce-tcp6443","dependsOn":["createResource/subnetwork/gce-nodes"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.527352+00	2026-12-31 13:31:12.787933+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	7	{"id":"createResource/firewall/gce-checks","action":"createResource","summary":"Create the firewall gce-checks","dependsOn":["createResource/subnetwork/gce-nodes"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:12.530671+00	2026-12-31 13:31:12.790754+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	2	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:59.674982+00	2026-12-31 13:31:59.683909+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	1	{"id":"createCluster","action":"createCluster","summary":"Create the cluster, then plan its pools","dependsOn":["noteService"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:59.643936+00	2026-12-31 13:31:59.65252+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	5	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:00.038959+00	2026-12-31 13:32:00.046813+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	3	{"id":"awaitCluster","action":"awaitCluster","summary":"Wait for the control plane","dependsOn":["noteService"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:59.685405+00	2026-12-31 13:31:59.905705+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	6	{"id":"createPool/apps","action":"createPool","summary":"Create the pool apps, of size 2","dependsOn":["noteService"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:00.050909+00	2026-12-31 13:32:00.065575+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	4	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:59.924759+00	2026-12-31 13:31:59.928812+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	7	{"id":"awaitPool/apps","action":"awaitPool","summary":"Wait for the nodes of apps to be Ready","dependsOn":["createPool/apps"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:00.06682+00	2026-12-31 13:32:00.291466+00		\N
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	8	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:00.358824+00	2026-12-31 13:32:00.364262+00		\N
01a2cc4d-05dd-735f-8430-b10f787e45bf	1	{"id":"customizeAgents","action":"customizeAgents","summary":"Set clusterAgent and fleetAgent in Rancher","dependsOn":["noteRancher"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:09.670763+00	2026-12-31 13:32:10.283392+00		\N
01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	0	{"id":"applyPoolTemplate/apps","action":"applyPoolTemplate","summary":"Apply the pool's template to i-ab7a59e0515059b77.eu-west-1.compute.internal, i-c63f48b820e330ae6.eu-west-1.compute.internal","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:01.163253+00	2026-12-31 13:32:01.181076+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	22	{"id":"claim/gce-control-1","action":"claim","host":"10.213.0.130","summary":"Claim gce-control-1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.554831+00	2026-12-31 13:31:16.602204+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	18	{"id":"noteServers","action":"noteServers","summary":"Record the cloud's IDs, addresses and host keys","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:14.605688+00	2026-12-31 13:31:14.611919+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	10	{"id":"createResource/instanceGroup/gce-control-b","action":"createResource","summary":"Create the instanceGroup gce-control-b","dependsOn":["createResource/instanceTemplate/gce-control-d3f5d614","createResource/instanceTemplate/gce-apps-834fe467"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.061628+00	2026-12-31 13:31:13.32219+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	11	{"id":"createResource/instanceGroup/gce-apps-c","action":"createResource","summary":"Create the instanceGroup gce-apps-c","dependsOn":["createResource/instanceTemplate/gce-control-d3f5d614","createResource/instanceTemplate/gce-apps-834fe467"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.063332+00	2026-12-31 13:31:13.326876+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	21	{"id":"enroll","action":"enroll","summary":"Record the identity of 2 hosts","dependsOn":["checkRelease/v1.32.3/amd64"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.418792+00	2026-12-31 13:31:16.55077+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	19	{"id":"noteServers","action":"noteServers","summary":"Record the cloud's IDs, addresses and host keys","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.310946+00	2026-12-31 13:31:16.318786+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	12	{"id":"createResource/address/gce-api","action":"createResource","summary":"Create the address gce-api","dependsOn":["createResource/instanceGroup/gce-control-b","createResource/instanceGroup/gce-apps-c"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.330884+00	2026-12-31 13:31:13.59687+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	16	{"id":"createServers/gce-apps-1","action":"createServers","summary":"Create gce-apps-1","dependsOn":["orderServers","createResource/instanceGroup/gce-control-b","createResource/instanceGroup/gce-apps-c"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.335493+00	2026-12-31 13:31:13.606745+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	17	{"id":"createServers/gce-control-1","action":"createServers","summary":"Create gce-control-1","dependsOn":["orderServers","createResource/instanceGroup/gce-control-b","createResource/instanceGroup/gce-apps-c"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.339217+00	2026-12-31 13:31:13.615352+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	13	{"id":"createResource/healthCheck/gce-api","action":"createResource","summary":"Create the healthCheck gce-api","dependsOn":["createResource/address/gce-api"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.611866+00	2026-12-31 13:31:13.87566+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	14	{"id":"createResource/backendService/gce-api","action":"createResource","summary":"Create the backendService gce-api","dependsOn":["createResource/healthCheck/gce-api"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:13.883305+00	2026-12-31 13:31:14.148323+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	15	{"id":"createResource/loadBalancer/gce-api","action":"createResource","summary":"Create the loadBalancer gce-api","dependsOn":["createResource/backendService/gce-api"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:14.153529+00	2026-12-31 13:31:14.430577+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	23	{"id":"configure/gce-control-1","action":"configure","host":"10.213.0.130","summary":"Write 6 files and start the services on gce-control-1","dependsOn":["claim/gce-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.605771+00	2026-12-31 13:31:16.965749+00	wrote /etc/systemd/system/kubelet.service\nwrote /etc/systemd/system/kubewright-network.service\nwrote /usr/local/lib/kubewright/network\nwrote /etc/systemd/networkd.conf.d/kubewright.conf\nwrote /etc/sysctl.d/99-zz-kubewright.conf\nwrote /etc/containerd/config.toml\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	26	{"id":"configure/gce-apps-1","action":"configure","host":"10.213.0.129","summary":"Write 6 files and start the services on gce-apps-1","dependsOn":["claim/gce-apps-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.618927+00	2026-12-31 13:31:16.962795+00	wrote /etc/systemd/system/kubelet.service\nwrote /etc/systemd/system/kubewright-network.service\nwrote /usr/local/lib/kubewright/network\nwrote /etc/systemd/networkd.conf.d/kubewright.conf\nwrote /etc/sysctl.d/99-zz-kubewright.conf\nwrote /etc/containerd/config.toml\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	28	{"id":"initialize/gce-control-1","action":"initialize","host":"10.213.0.130","summary":"Initialise the cluster on gce-control-1","dependsOn":["installRelease/gce-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:24.191213+00	2026-12-31 13:31:32.800379+00	wrote /etc/kubewright/network\n[init] Using Kubernetes version: v1.32.3\n[preflight] Running pre-flight checks\n\t[WARNING SystemVerification]: cgroups v1 support is in maintenance mode, please migrate to cgroups v2\n[preflight] Pulling images required for setting up a Kubernetes cluster\n[preflight] This might take a minute or two, depending on the speed of your internet connection\n[preflight] You can also perform this action beforehand using 'kubeadm config images pull'\n[certs] Using certificateDir folder "/etc/kubernetes/pki"\n[certs] Using existing ca certificate authority\n[certs] Generating "apiserver" certificate and key\n[certs] apiserver serving cert is signed for DNS names [control-plane.kubewright.internal gce-control-1 kubernetes kubernetes.default kubernetes.default.svc kubernetes.default.svc.cluster.local] and IPs [10.96.0.1 10.0.0.3 10.213.0.128]\n[certs] Generating "apiserver-kubelet-client" certificate and key\n[certs] Using existing front-proxy-ca certificate authority\n[certs] Generating "front-proxy-client" certificate and key\n[certs] Using existing etcd/ca certificate authority\n[certs] Generating "etcd/server" certificate and key\n[certs] etcd/server serving cert is signed for DNS names [gce-control-1 localhost] and IPs [10.0.0.3 127.0.0.1 ::1]\n[certs] Generating "etcd/peer" certificate and key\n[certs] etcd/peer serving cert is signed for DNS names [gce-control-1 localhost] and IPs [10.0.0.3 127.0.0.1 ::1]\n[certs] Generating "etcd/healthcheck-client" certificate and key\n[certs] Generating "apiserver-etcd-client" certificate and key\n[certs] Using the existing "sa" key\n[kubeconfig] Using kubeconfig folder "/etc/kubernetes"\n[kubeconfig] Writing "admin.conf" kubeconfig file\n[kubeconfig] Writing "super-admin.conf" kubeconfig file\n[kubeconfig] Writing "kubelet.conf" kubeconfig file\n[kubeconfig] Writing "controller-manager.conf" kubeconfig file\n[kubeconfig] Writing "scheduler.conf" kubeconfig file\n[etcd] Creating static Pod manifest for local etcd in "/etc/kubernetes/manifests"\n[control-plane] Using manifest folder "/etc/kubernetes/manifests"\n[control-plane] Creating static Pod manifest for "kube-apiserver"\n[control-plane] Creating static Pod manifest for "kube-controller-manager"\n[control-plane] Creating static Pod manifest for "kube-scheduler"\n[kubelet-start] Writing kubelet environment file with flags to file "/var/lib/kubelet/kubeadm-flags.env"\n[kubelet-start] Writing kubelet configuration to file "/var/lib/kubelet/config.yaml"\n[kubelet-start] Starting the kubelet\n[wait-control-plane] Waiting for the kubelet to boot up the control plane as static Pods from directory "/etc/kubernetes/manifests"\n[kubelet-check] Waiting for a healthy kubelet at http://127.0.0.1:10248/healthz. This can take up to 4m0s\n[kubelet-check] The kubelet is healthy after 1.001642678s\n[api-check] Waiting for a healthy API server. This can take up to 4m0s\n[api-check] The API server is healthy after 5.501952468s\n[upload-config] Storing the configuration used in ConfigMap "kubeadm-config" in the "kube-system" Namespace\n[kubelet] Creating a ConfigMap "kubelet-config" in namespace kube-system with the configuration for the kubelets in the cluster\n[upload-certs] Skipping phase. Please see --upload-certs\n[mark-control-plane] Marking the node gce-control-1 as control-plane by adding the labels: [node-role.kubernetes.io/control-plane node.kubernetes.io/exclude-from-external-load-balancers]\n[mark-control-plane] Marking the node gce-control-1 as control-plane by adding the taints [node-role.kubernetes.io/control-plane:NoSchedule]\n[bootstrap-token] Configuring bootstrap tokens, cluster-info ConfigMap, RBAC Roles\n[bootstrap-token] Configured RBAC rules to allow Node Bootstrap tokens to get nodes\n[bootstrap-token] Configured RBAC rules to allow Node Bootstrap tokens to post CSRs in order for nodes to get long term certificate credentials\n[bootstrap-token] Configured RBAC rules to allow the csrapprover controller automatically approve CSRs from a Node Bootstrap Token\n[bootstrap-token] Configured RBAC rules to allow certificate rotation for all node client certificates in the cluster\n[bootstrap-token] Creating the "cluster-info" ConfigMap in the "kube-public" namespace\n[kubelet-finalize] Updating "/etc/kubernetes/kubelet.conf" to point to a rotatable kubelet client certificate and key\n[addons] Applied essential addon: CoreDNS\n[addons] Applied essential addon: kube-proxy\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	25	{"id":"claim/gce-apps-1","action":"claim","host":"10.213.0.129","summary":"Claim gce-apps-1 for this cluster","dependsOn":["enroll"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.559328+00	2026-12-31 13:31:16.614184+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	24	{"id":"installRelease/gce-control-1","action":"installRelease","host":"10.213.0.130","summary":"Install v1.32.3 on gce-control-1","dependsOn":["configure/gce-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.97083+00	2026-12-31 13:31:24.182361+00	installed kubeadm v1.32.3\ninstalled kubelet v1.32.3\ninstalled kubectl v1.32.3\nimported images/busybox.tar\nimported images/coredns.tar\nimported images/etcd.tar\nimported images/kube-apiserver.tar\nimported images/kube-controller-manager.tar\nimported images/kube-proxy.tar\nimported images/kube-scheduler.tar\nimported images/pause.tar\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	27	{"id":"installRelease/gce-apps-1","action":"installRelease","host":"10.213.0.129","summary":"Install v1.32.3 on gce-apps-1","dependsOn":["installRelease/gce-control-1","configure/gce-apps-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:24.186953+00	2026-12-31 13:31:27.903249+00	installed kubeadm v1.32.3\ninstalled kubelet v1.32.3\nimported images/busybox.tar\nimported images/coredns.tar\nimported images/kube-proxy.tar\nimported images/pause.tar\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	29	{"id":"establish","action":"establish","summary":"Record the cluster as established","dependsOn":["initialize/gce-control-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:32.804402+00	2026-12-31 13:31:32.812182+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	30	{"id":"adjust/accessRoles","action":"adjust","summary":"Bind the roles that kubeconfigs use","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:32.813079+00	2026-12-31 13:31:32.87982+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	33	{"id":"awaitRegistered","action":"awaitRegistered","summary":"Wait for 2 nodes to register, then plan networking and templates","dependsOn":["establish","join/gce-apps-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.124156+00	2026-12-31 13:31:41.132017+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	31	{"id":"adjust/proxyFailover","action":"adjust","summary":"Let kube-proxy fail over among the controllers","dependsOn":["establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:32.814839+00	2026-12-31 13:31:32.874915+00		\N
01a2cc4d-05dd-735f-8430-b10f787e45bf	0	{"id":"noteRancher","action":"noteRancher","summary":"Record what is ours in Rancher","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:09.657574+00	2026-12-31 13:32:09.665258+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	20	{"id":"checkRelease/v1.32.3/amd64","action":"checkRelease","summary":"Fetch the checksums of v1.32.3 for amd64","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:16.406859+00	2026-12-31 13:31:16.415153+00	4b40322703f6f58bf10ce934d853fb2f66d77de19a4edb90e546bb53b79b6f89  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/kubeadm\n643d455034acff253ee1da87f73e7cae94139a0167405afe5ad834c2bad2f51b  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/kubelet\n6484d0b96c3a39df70024ae5a1fc57f3323a4bb09172c0dec6b91536185c84a2  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/kubectl\na572e0b6f56c02d179fc69c82e939dedcb218b6a2599139d901734a2748771d1  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/busybox.tar\na3a504e545b9eceda8d7a45c8f0f19d8b2f18d3a1f7cbb78a0874851692cfff6  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/coredns.tar\n118f103d3b446cb089838eab5a8d081928b0b265a17edeb65cae3d552ea175ff  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/etcd.tar\n4e7c744f419925d5a5f40baf80745a6d1f4c51d35ea623541e2bbaf3a73b0815  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-apiserver.tar\n5d7efd5ec27d5a765fb70d6d918d6d9932905c9860c2e1be5482677ec4145931  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-controller-manager.tar\n0ce56f455b543413dd8dcac96609646f46da6f489b75f096367711ce910443ae  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-proxy.tar\n54d74889a3fd73dea36b6264507c2ab9505cc238f9f8ead8fda22149fbf6946c  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/kube-scheduler.tar\n21ba2fb2365d393c1c8b72aa3dfb30391a685d30c3e7c8d5f33b3a551f051d05  http://10.213.0.1:8080/kubeadm/v1.32.3/amd64/images/pause.tar\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	32	{"id":"join/gce-apps-1","action":"join","host":"10.213.0.129","summary":"Join gce-apps-1 as a worker","dependsOn":["installRelease/gce-apps-1","establish"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:32.819815+00	2026-12-31 13:31:41.12158+00	wrote /etc/kubewright/network\n[preflight] Running pre-flight checks\n\t[WARNING SystemVerification]: cgroups v1 support is in maintenance mode, please migrate to cgroups v2\n[preflight] Reading configuration from the "kubeadm-config" ConfigMap in namespace "kube-system"...\n[preflight] Use 'kubeadm init phase upload-config --config your-config.yaml' to re-upload it.\n[kubelet-start] Writing kubelet configuration to file "/var/lib/kubelet/config.yaml"\n[kubelet-start] Writing kubelet environment file with flags to file "/var/lib/kubelet/kubeadm-flags.env"\n[kubelet-start] Starting the kubelet\n[kubelet-check] Waiting for a healthy kubelet at http://127.0.0.1:10248/healthz. This can take up to 4m0s\n[kubelet-check] The kubelet is healthy after 1.006250972s\n[kubelet-start] Waiting for the kubelet to perform the TLS Bootstrap\n\nThis node has joined the cluster:\n* Certificate signing request was sent to apiserver and a response was received.\n* The Kubelet was informed of the new secure connection details.\n\nRun 'kubectl get nodes' on the control-plane to see this node join the cluster.\n\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	36	{"id":"applyTemplate/gce-apps-1","action":"applyTemplate","host":"10.213.0.129","summary":"Apply the template of pool apps to gce-apps-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.365547+00	2026-12-31 13:31:41.435661+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	0	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.567431+00	2026-12-31 13:31:52.57913+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	39	{"id":"adjust/dnsSpread","action":"adjust","summary":"Spread CoreDNS over the nodes","dependsOn":["awaitReady"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:42.523644+00	2026-12-31 13:31:42.548408+00		\N
01a2cc4c-a5cf-7714-9deb-b191c657b361	0	{"id":"applyTemplate/gce-apps-1","action":"applyTemplate","host":"10.213.0.129","summary":"Apply the template of pool apps to gce-apps-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:45.203283+00	2026-12-31 13:31:45.220939+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	37	{"id":"configureNetwork/gce-apps-1","action":"configureNetwork","host":"10.213.0.129","summary":"Set up networking on gce-apps-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.372068+00	2026-12-31 13:31:41.464279+00	wrote /etc/cni/net.d/10-kubewright.conflist\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	42	{"id":"identify","action":"identify","summary":"Record the identity of the cluster's data","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.38277+00	2026-12-31 13:31:41.387041+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	34	{"id":"applyTemplate/gce-control-1","action":"applyTemplate","host":"10.213.0.130","summary":"Apply the template of pool control to gce-control-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.354627+00	2026-12-31 13:31:41.414502+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	35	{"id":"configureNetwork/gce-control-1","action":"configureNetwork","host":"10.213.0.130","summary":"Set up networking on gce-control-1","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.359887+00	2026-12-31 13:31:41.475287+00	wrote /etc/cni/net.d/10-kubewright.conflist\n	\N
01a2cc4c-2491-70dc-8960-2298491c940c	40	{"id":"createResource/route/gce-control-1-a7745fa0","action":"createResource","summary":"Create the route gce-control-1-a7745fa0","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.377722+00	2026-12-31 13:31:41.650452+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	41	{"id":"createResource/route/gce-apps-1-d318790d","action":"createResource","summary":"Create the route gce-apps-1-d318790d","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.380021+00	2026-12-31 13:31:41.65465+00		\N
01a2cc4c-2491-70dc-8960-2298491c940c	38	{"id":"awaitReady","action":"awaitReady","summary":"Wait for 2 nodes to be Ready","dependsOn":["configureNetwork/gce-control-1","configureNetwork/gce-apps-1"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:41.478978+00	2026-12-31 13:31:42.522495+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	2	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.622766+00	2026-12-31 13:31:52.628877+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	1	{"id":"createCluster","action":"createCluster","summary":"Create the cluster, then plan its pools","dependsOn":["noteService"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.582925+00	2026-12-31 13:31:52.600266+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	3	{"id":"awaitCluster","action":"awaitCluster","summary":"Wait for the control plane","dependsOn":["noteService"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.630702+00	2026-12-31 13:31:52.847955+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	4	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.874869+00	2026-12-31 13:31:52.882828+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	5	{"id":"noteService","action":"noteService","summary":"Record what the service has, and is about to be asked for","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.986926+00	2026-12-31 13:31:52.994861+00		\N
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	6	{"id":"createPool/apps","action":"createPool","summary":"Create the pool apps, of size 2","dependsOn":["noteService"],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:31:52.999007+00	2026-12-31 13:31:53.015172+00		\N
01a2cc4d-0b3c-75ea-957e-5fbac952022d	0	{"id":"repairAgent/clusterAgent","action":"repairAgent","summary":"Put the running clusterAgent right","dependsOn":[],"disruptive":false,"destructive":false}	succeeded	2026-12-31 13:32:11.007746+00	2026-12-31 13:32:11.048977+00		\N
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, "position", project, cluster_uid, cluster, kind, parameters, generation, requested_by, state, run_at, deadline, cancelled_by, superseded_by, waits, retries, crashes, waiting_for, error, remaining, created_at, started_at, finished_at, announced_state) FROM stdin;
01a2cc49-f4ae-74e4-8e71-645572871114	1	default	07063106-6f42-43a4-a411-c430d6e3fa25	kubeadm	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:28:48.54285+00	\N	2026-12-31 13:28:48.60352+00	succeeded
01a2cc4a-d182-706d-92a7-c3b4b4f49176	6	default	1951085a-4653-4f75-b62b-e08788a93807	k0s	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 13:59:45.10458+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:29:45.082789+00	2026-12-31 13:29:45.107248+00	2026-12-31 13:29:59.378897+00	succeeded
01a2cc49-f9f8-771b-b753-2832d021e11a	2	default	07063106-6f42-43a4-a411-c430d6e3fa25	kubeadm	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 13:58:49.929453+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:28:49.902786+00	2026-12-31 13:28:49.93262+00	2026-12-31 13:29:25.49006+00	succeeded
01a2cc4b-70ec-7752-bd10-8d21682d5e93	10	default	5877e6c3-136d-4cea-bfda-6d8d5b8382ac	k3s	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:00:25.914923+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:30:25.892859+00	2026-12-31 13:30:25.927068+00	2026-12-31 13:30:26.909542+00	succeeded
01a2cc4a-9360-70ba-bff1-5efcefcea69b	3	default	07063106-6f42-43a4-a411-c430d6e3fa25	kubeadm	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 13:59:29.207553+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:29:29.173821+00	2026-12-31 13:29:29.210435+00	2026-12-31 13:29:30.414198+00	succeeded
01a2cc4b-1396-7470-8dcc-980bef0ea8bc	7	default	1951085a-4653-4f75-b62b-e08788a93807	k0s	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:00:02.023692+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:30:02.004886+00	2026-12-31 13:30:02.030305+00	2026-12-31 13:30:03.376131+00	succeeded
01a2cc4a-9c4b-710e-8cd0-e515df9e7eb3	4	default	07063106-6f42-43a4-a411-c430d6e3fa25	kubeadm	backup	{"abandonUnreachable":false,"untouched":false,"errand":{"backup":"manual"},"traceParent":null}	2	admin	succeeded	\N	2026-12-31 13:59:31.485068+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:29:31.462896+00	2026-12-31 13:29:31.490624+00	2026-12-31 13:29:33.126883+00	succeeded
01a2cc4a-cc2e-7212-97b4-0c488ef997aa	5	default	1951085a-4653-4f75-b62b-e08788a93807	k0s	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:29:43.711165+00	\N	2026-12-31 13:29:43.769941+00	succeeded
01a2cc4b-cf14-751b-b73e-0ddc25b2601a	13	default	9347cc5b-e630-40c6-9258-4af9da334cf0	rke2	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:00:50.020247+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:30:50.002652+00	2026-12-31 13:30:50.024635+00	2026-12-31 13:30:50.854318+00	succeeded
01a2cc4b-2e64-72e3-b7fe-adba88ce8fb3	8	default	5877e6c3-136d-4cea-bfda-6d8d5b8382ac	k3s	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:30:08.856899+00	\N	2026-12-31 13:30:08.907633+00	succeeded
01a2cc4b-884e-7065-996c-46fedb7181ca	11	default	9347cc5b-e630-40c6-9258-4af9da334cf0	rke2	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:30:31.870902+00	\N	2026-12-31 13:30:31.930079+00	succeeded
01a2cc4b-3391-7665-b80d-1b6347a73672	9	default	5877e6c3-136d-4cea-bfda-6d8d5b8382ac	k3s	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:00:10.215059+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:30:10.186863+00	2026-12-31 13:30:10.217055+00	2026-12-31 13:30:23.587159+00	succeeded
01a2cc4b-da1e-70e1-aca3-a501e458ec24	14	default	23a7dcf0-b758-47b0-a3d0-0818da572125	hetzner	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:30:52.822146+00	\N	2026-12-31 13:30:52.856067+00	succeeded
01a2cc4b-8dfa-7624-8028-c02879c17e4f	12	default	9347cc5b-e630-40c6-9258-4af9da334cf0	rke2	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:00:33.353367+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:30:33.317668+00	2026-12-31 13:30:33.356659+00	2026-12-31 13:30:47.887635+00	succeeded
01a2cc4c-2491-70dc-8960-2298491c940c	18	default	2e6d58b5-1d40-4177-a816-e13d36368929	gce	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:01:11.89778+00	\N	\N	1	0	0	\N	\N	[]	2026-12-31 13:31:11.882963+00	2026-12-31 13:31:11.899937+00	2026-12-31 13:31:42.962211+00	succeeded
01a2cc4c-14d9-775b-9f1d-fe1160d7cbd4	16	default	23a7dcf0-b758-47b0-a3d0-0818da572125	hetzner	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:01:07.87361+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:31:07.863192+00	2026-12-31 13:31:07.876897+00	2026-12-31 13:31:08.193018+00	succeeded
01a2cc4b-de8a-7537-a335-b13ab06a4f59	15	default	23a7dcf0-b758-47b0-a3d0-0818da572125	hetzner	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:00:53.970216+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:30:53.956133+00	2026-12-31 13:30:53.973813+00	2026-12-31 13:31:06.221585+00	succeeded
01a2cc4c-2027-74de-b508-2098bed0ec4c	17	default	2e6d58b5-1d40-4177-a816-e13d36368929	gce	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:31:10.751022+00	\N	2026-12-31 13:31:10.784444+00	succeeded
01a2cc4c-bef0-7523-b144-fdba7e0e6095	20	default	ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	ovh	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:31:51.398636+00	\N	2026-12-31 13:31:51.437377+00	succeeded
01a2cc4c-a5cf-7714-9deb-b191c657b361	19	default	2e6d58b5-1d40-4177-a816-e13d36368929	gce	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:01:44.985966+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:31:44.973475+00	2026-12-31 13:31:44.988441+00	2026-12-31 13:31:45.427625+00	succeeded
01a2cc4c-c34f-7298-a72a-ef0897cb7e1e	21	default	ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	ovh	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 16:31:52.539913+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:31:52.521553+00	2026-12-31 13:31:52.54284+00	2026-12-31 13:31:53.406424+00	succeeded
01a2cc4c-c95c-7658-9f9b-ed9407eb896a	22	default	ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	ovh	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 16:31:54.100241+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:31:54.072751+00	2026-12-31 13:31:54.104896+00	2026-12-31 13:31:54.293269+00	succeeded
01a2cc4c-da93-74ef-8630-8b8987d06b05	23	default	9ae53e74-10b6-4674-ab3a-48c045a1357f	eks	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:31:58.473639+00	\N	2026-12-31 13:31:58.512242+00	succeeded
01a2cc4c-dee6-76b5-9fb1-88f2a2759eeb	24	default	9ae53e74-10b6-4674-ab3a-48c045a1357f	eks	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 16:31:59.606985+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:31:59.583388+00	2026-12-31 13:31:59.609301+00	2026-12-31 13:32:00.440124+00	succeeded
01a2cc4c-e49f-72c3-9ea0-2e29935aba1d	25	default	9ae53e74-10b6-4674-ab3a-48c045a1357f	eks	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 16:32:01.06637+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:32:01.053988+00	2026-12-31 13:32:01.068907+00	2026-12-31 13:32:01.256986+00	succeeded
01a2cc4d-014e-7254-b470-1ff5c754e4a6	26	default	f7d85116-2870-43e4-aa7e-dc18b99fb5cc	attached	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	succeeded	\N	\N	\N	\N	0	0	0	\N	\N	["Apply the spec, once it is no longer paused"]	2026-12-31 13:32:08.389775+00	\N	2026-12-31 13:32:08.424179+00	succeeded
01a2cc4d-05dd-735f-8430-b10f787e45bf	27	default	f7d85116-2870-43e4-aa7e-dc18b99fb5cc	attached	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:02:09.574217+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:32:09.556476+00	2026-12-31 13:32:09.576979+00	2026-12-31 13:32:10.353743+00	succeeded
01a2cc4d-0b3c-75ea-957e-5fbac952022d	28	default	f7d85116-2870-43e4-aa7e-dc18b99fb5cc	attached	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	2	admin	succeeded	\N	2026-12-31 14:02:10.950186+00	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:32:10.939342+00	2026-12-31 13:32:10.952952+00	2026-12-31 13:32:11.098831+00	succeeded
01a2cc4d-1471-715d-924a-3c12a5dd0b47	29	default	cbfa116e-43d0-4cee-9408-790714dfabca	waiting	reconcile	{"abandonUnreachable":false,"untouched":false,"errand":null,"traceParent":null}	1	admin	waiting	2026-12-31 13:32:14.410617+00	2027-01-07 13:32:13.318127+00	\N	\N	1	0	0	ssh 127.0.0.1:1: connection refused; ssh 127.0.0.2:1: connection refused	\N	[]	2026-12-31 13:32:13.290124+00	2026-12-31 13:32:13.322892+00	\N	waiting
01a2cc4d-1a67-7003-9767-5180fb29678e	30	default	5877e6c3-136d-4cea-bfda-6d8d5b8382ac	k3s	reboot	{"abandonUnreachable":false,"untouched":false,"errand":{"reboot":{"node":"n2"}},"traceParent":null}	2	admin	queued	2026-12-31 13:32:14.819026+00	\N	\N	\N	0	0	0	\N	\N	[]	2026-12-31 13:32:14.819026+00	\N	\N	queued
\.


--
-- Data for Name: kubeconfigs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kubeconfigs (id, cluster_uid, role, issued_to, owner, revocable, created_at, expires_at, revoked_at, sync_at) FROM stdin;
01a2cc4a-8dfb-71d6-8e8e-c4c5a8cf8a85	07063106-6f42-43a4-a411-c430d6e3fa25	admin	admin	admin	t	2026-12-31 13:29:27.805506+00	2026-12-31 21:29:27+00	\N	2026-12-31 21:29:27+00
01a2cc4b-0f43-75a4-9e92-615f9f88fb11	1951085a-4653-4f75-b62b-e08788a93807	admin	admin	admin	t	2026-12-31 13:30:00.902095+00	2026-12-31 21:30:00+00	\N	2026-12-31 21:30:00+00
01a2cc4b-6d3c-7760-bfb6-009e1fc3bcfa	5877e6c3-136d-4cea-bfda-6d8d5b8382ac	admin	admin	admin	t	2026-12-31 13:30:24.958666+00	2026-12-31 21:30:24+00	\N	2026-12-31 21:30:24+00
01a2cc4b-cbcc-7117-abed-3b3147afa89b	9347cc5b-e630-40c6-9258-4af9da334cf0	admin	admin	admin	t	2026-12-31 13:30:49.166365+00	2026-12-31 21:30:49+00	\N	2026-12-31 21:30:49+00
01a2cc4c-1328-7197-a99e-72ee86cb8787	23a7dcf0-b758-47b0-a3d0-0818da572125	admin	admin	admin	t	2026-12-31 13:31:07.433528+00	2026-12-31 21:31:07+00	\N	2026-12-31 21:31:07+00
01a2cc4c-a353-76ab-b643-d61dde4fa1c6	2e6d58b5-1d40-4177-a816-e13d36368929	admin	admin	admin	t	2026-12-31 13:31:44.341027+00	2026-12-31 21:31:44+00	\N	2026-12-31 21:31:44+00
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (cluster_uid, epoch, job_id, expires_at) FROM stdin;
\.


--
-- Data for Name: observations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.observations (cluster_uid, observed_at, observation, drift, drift_state, health, ready, nodes, scheduled_at, announced) FROM stdin;
07063106-6f42-43a4-a411-c430d6e3fa25	2026-12-31 13:29:32.927462+00	{"observedAt":"2026-12-31T13:29:32.927462666Z","hosts":{"10.213.0.11":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOO2yTEu6Xl9l7xXVfhQsAiGvW1msTkDd+17rl6T3lyT","bastionKey":null,"hostname":"n1","identifiers":{"machine-id":"5d34deff890c4ba4af7e4bdab91ed662"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.11/24"],"claim":{"cluster":"07063106-6f42-43a4-a411-c430d6e3fa25","clusterName":"kubeadm","machine":"6261e465-4abd-def2-91cd-ee2b81553419","nodeName":"n1","nodeAddress":"10.213.0.11","controller":true,"pool":"control"},"epoch":3,"busy":false,"membership":"joined","caDigest":"47bfd2046c799f3f8161fde839a3af6aa95a7bdd91b2ee20784bdb9220a27c27","missingPackages":[],"release":"v1.32.3","staged":null,"stamp":{"version":"v1.32.3","settings":{"cluster":"7a38905296006c57","node":"74234e98afe7498f","addons":"8c26fd89a454f435"}},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"kubeadm":"v1.32.3","kubectl":"v1.32.3","kubelet":"v1.32.3"},"services":{"containerd":{"active":true,"enabled":true},"kubelet":{"active":true,"enabled":true},"kubewright-network":{"active":false,"enabled":true}},"files":{"/etc/cni/net.d/10-kubewright.conflist":"02bb29bde2dcec7cb7144e9d748a33ae10ea5d404e4598659d8bb4d8a5e0bb43","/etc/containerd/config.toml":"6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e","/etc/kubewright/network":"26857d98e2f3005c4234ff019525ebaec667b93b169c01a970e71edd2924b520","/etc/sysctl.d/99-zz-kubewright.conf":"49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f","/etc/systemd/networkd.conf.d/kubewright.conf":"0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc","/etc/systemd/system/kubelet.service":"6e757d8e233e207bdf0cf700f9c5f4f6737d22ba8f566f072aa0aa0acc0a74b2","/etc/systemd/system/kubewright-network.service":"f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043","/usr/local/lib/kubewright/network":"28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7"},"modes":{},"owners":{},"placed":[],"routes":{},"altered":[],"networkFaults":[],"controlPlane":{"apiReady":true,"etcdHealthy":true,"etcdMembers":[{"id":12191365342008540644,"name":"n1","peerAddress":"10.213.0.11","learner":false}],"loneDatastore":false,"certificatesExpireAt":"2027-12-31T13:29:04Z"},"fitness":null}},"10.213.0.12":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJnc+Nio/d4T5BJZnFrxre1BmDXi3U2erSdMj45eZ2IG","bastionKey":null,"hostname":"n2","identifiers":{"machine-id":"b8ad3febe54e4655b4eebf86ccd03d95"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.12/24"],"claim":{"cluster":"07063106-6f42-43a4-a411-c430d6e3fa25","clusterName":"kubeadm","machine":"d066e004-2d71-99ac-7f66-e53076b622a6","nodeName":"n2","nodeAddress":"10.213.0.12","controller":false,"pool":"apps"},"epoch":2,"busy":false,"membership":"joined","caDigest":"47bfd2046c799f3f8161fde839a3af6aa95a7bdd91b2ee20784bdb9220a27c27","missingPackages":[],"release":"v1.32.3","staged":null,"stamp":{"version":"v1.32.3","settings":{"cluster":"7a38905296006c57","node":"74234e98afe7498f","addons":"8c26fd89a454f435"}},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"kubeadm":"v1.32.3","kubelet":"v1.32.3"},"services":{"containerd":{"active":true,"enabled":true},"kubelet":{"active":true,"enabled":true},"kubewright-network":{"active":false,"enabled":true}},"files":{"/etc/cni/net.d/10-kubewright.conflist":"4141745f97994ecfcc7e2e6c0dabe3cd31fa24d73d7bbd3568bba47b85c4119f","/etc/containerd/config.toml":"6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e","/etc/kubewright/network":"26857d98e2f3005c4234ff019525ebaec667b93b169c01a970e71edd2924b520","/etc/sysctl.d/99-zz-kubewright.conf":"49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f","/etc/systemd/networkd.conf.d/kubewright.conf":"0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc","/etc/systemd/system/kubelet.service":"6e757d8e233e207bdf0cf700f9c5f4f6737d22ba8f566f072aa0aa0acc0a74b2","/etc/systemd/system/kubewright-network.service":"f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043","/usr/local/lib/kubewright/network":"28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7"},"modes":{},"owners":{},"placed":[],"routes":{},"altered":[],"networkFaults":[],"controlPlane":null,"fitness":null}}},"api":{"Ok":{"stateId":"01249497-1926-44bd-97dc-1c5861707e02","version":"v1.32.3","nodes":{"n1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n1","kubernetes.io/os":"linux","node-role.kubernetes.io/control-plane":"","node.kubernetes.io/exclude-from-external-load-balancers":""},"annotations":{"kubeadm.alpha.kubernetes.io/cri-socket":"unix:///run/containerd/containerd.sock","kubewright.io/owned":"{\\"labels\\":[\\"node-role.kubernetes.io/control-plane\\"],\\"taints\\":[\\"node-role.kubernetes.io/control-plane:NoSchedule\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[{"key":"node-role.kubernetes.io/control-plane","effect":"NoSchedule"}],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3","address":"10.213.0.11","podRange":"10.244.0.0/24"},"n2":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n2","kubernetes.io/os":"linux","tier":"web"},"annotations":{"kubeadm.alpha.kubernetes.io/cri-socket":"unix:///run/containerd/containerd.sock","kubewright.io/owned":"{\\"labels\\":[\\"tier\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3","address":"10.213.0.12","podRange":"10.244.1.0/24"}},"adjustments":["accessRoles","proxyFailover","dnsSpread"],"objects":{}}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:29:32.927462666Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:30.086799440Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:22.944229860Z"},{"type":"EtcdHealthy","status":"True","reason":"MembersHealthy","message":"1 of 1 members are healthy","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:22.944229860Z"},{"type":"HostsReachable","status":"True","reason":"HostsAnswer","message":"every host answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:28:49.613211368Z"},{"type":"CertificatesValid","status":"True","reason":"Valid","message":"the first to expire is on n1, on 2027-12-31","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:22.944229860Z"}],"version":"v1.32.3","endpoint":"https://10.213.0.11:6443","pools":[{"name":"control","desired":1,"ready":1},{"name":"apps","desired":1,"ready":1}],"certificatesExpireAt":"2027-12-31T13:29:04Z","lastBackupAt":"2026-12-31T13:29:31.503441966Z"}	t	[{"name":"n1","pool":"control","role":"controller","address":"10.213.0.11","nodeAddress":"10.213.0.11","hostKey":"SHA256:bGNLG5byRWKEmwjh8Y/CwkaLbCg+5HeQCPW45m+dumY","version":"v1.32.3","health":"ready"},{"name":"n2","pool":"apps","role":"worker","address":"10.213.0.12","nodeAddress":"10.213.0.12","hostKey":"SHA256:wTRBMUqjMx93Qo6szuKtSmu0qpu9+emgysLtdNT90Sg","version":"v1.32.3","health":"ready"}]	2026-12-31 13:28:48.54285+00	{"drift":[],"ready":true,"version":null,"certificates":null}
1951085a-4653-4f75-b62b-e08788a93807	2026-12-31 13:30:04.043956+00	{"observedAt":"2026-12-31T13:30:04.043956970Z","hosts":{"10.213.0.11":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDNzz2z0rbHnIxFU3QhITc/9Xsm3uUCXzZ508DQmoXJC","bastionKey":null,"hostname":"n1","identifiers":{"machine-id":"88b26083a1b34d37a4b0fd1bee5c99d2"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.11/24"],"claim":{"cluster":"1951085a-4653-4f75-b62b-e08788a93807","clusterName":"k0s","machine":"de113c46-e48a-a378-3150-c9bee7238316","nodeName":"n1","nodeAddress":"10.213.0.11","controller":true,"pool":"control"},"epoch":1,"busy":false,"membership":"joined","caDigest":"e3a756f0a764d2bec195c02ab663dd1f3cd9d135abfbfdfe86d4795abfe284ad","missingPackages":[],"release":"v1.32.3+k0s.0","staged":null,"stamp":{"version":"v1.32.3+k0s.0","settings":{"cluster":"1929cdf1374391fe","node":"3899912c4f4a91da","addons":"e3b0c44298fc1c14"},"pool":"7a5480e467ac0b6d"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"k0s":"v1.32.3+k0s.0"},"services":{"k0scontroller":{"active":true,"enabled":true},"kubewright-network":{"active":false,"enabled":true}},"files":{"/etc/kubewright/network":"6bd8cee64a8177e19a53a152b9edc40c8f17af79f6a5d6851f26487733efa980","/etc/sysctl.d/99-zz-kubewright.conf":"49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f","/etc/systemd/networkd.conf.d/kubewright.conf":"0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc","/etc/systemd/system/kubewright-network.service":"f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043","/usr/local/lib/kubewright/network":"28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7"},"modes":{},"owners":{},"placed":[],"routes":{},"altered":[],"networkFaults":[],"controlPlane":{"apiReady":true,"etcdHealthy":true,"etcdMembers":[{"id":12191365342008540644,"name":"n1","peerAddress":"10.213.0.11","learner":false}],"loneDatastore":false,"certificatesExpireAt":"2027-12-31T13:29:48Z"},"fitness":null}},"10.213.0.12":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKZW3diM26f7IZCCcdcmminyet4VUZJtle7jLHk1HD7G","bastionKey":null,"hostname":"n2","identifiers":{"machine-id":"79e8a18555784df4b44474c71e784058"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.12/24"],"claim":{"cluster":"1951085a-4653-4f75-b62b-e08788a93807","clusterName":"k0s","machine":"a602ab70-773e-6790-d64f-e6db604fcbf9","nodeName":"n2","nodeAddress":"10.213.0.12","controller":false,"pool":"apps"},"epoch":2,"busy":false,"membership":"joined","caDigest":"e3a756f0a764d2bec195c02ab663dd1f3cd9d135abfbfdfe86d4795abfe284ad","missingPackages":[],"release":"v1.32.3+k0s.0","staged":null,"stamp":{"version":"v1.32.3+k0s.0","settings":{"cluster":"1929cdf1374391fe","node":"3899912c4f4a91da","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"k0s":"v1.32.3+k0s.0"},"services":{"k0sworker":{"active":true,"enabled":true},"kubewright-network":{"active":false,"enabled":true}},"files":{"/etc/kubewright/network":"6bd8cee64a8177e19a53a152b9edc40c8f17af79f6a5d6851f26487733efa980","/etc/sysctl.d/99-zz-kubewright.conf":"49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f","/etc/systemd/networkd.conf.d/kubewright.conf":"0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc","/etc/systemd/system/kubewright-network.service":"f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043","/usr/local/lib/kubewright/network":"28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7"},"modes":{},"owners":{},"placed":[],"routes":{},"altered":[],"networkFaults":[],"controlPlane":null,"fitness":null}}},"api":{"Ok":{"stateId":"eb9806bb-aace-4fe8-9bd3-e9eec985da9c","version":"v1.32.3+k0s","nodes":{"n2":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n2","kubernetes.io/os":"linux","tier":"web"},"annotations":{"kubewright.io/owned":"{\\"labels\\":[\\"tier\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+k0s","address":"10.213.0.12","podRange":"10.244.0.0/24"}},"adjustments":["accessRoles","proxyFailover"],"objects":{}}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:30:04.043956970Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:03.103090869Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:58.804607571Z"},{"type":"EtcdHealthy","status":"True","reason":"MembersHealthy","message":"1 of 1 members are healthy","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:58.804607571Z"},{"type":"HostsReachable","status":"True","reason":"HostsAnswer","message":"every host answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:44.792079759Z"},{"type":"CertificatesValid","status":"True","reason":"Valid","message":"the first to expire is on n1, on 2027-12-31","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:29:58.804607571Z"}],"version":"v1.32.3+k0s.0","endpoint":"https://10.213.0.11:6443","pools":[{"name":"control","desired":1,"ready":1},{"name":"apps","desired":1,"ready":1}],"certificatesExpireAt":"2027-12-31T13:29:48Z"}	t	[{"name":"n1","pool":"control","role":"controller","address":"10.213.0.11","nodeAddress":"10.213.0.11","hostKey":"SHA256:jwCX0cHAtTI2qE8swNYqEY9IBQRcEPl6z1fjNWxBq44","version":"v1.32.3+k0s.0","health":"ready"},{"name":"n2","pool":"apps","role":"worker","address":"10.213.0.12","nodeAddress":"10.213.0.12","hostKey":"SHA256:UexxXLdqx12u0zUEfRrJ+Hrzv1e2X7wglrq3vdNj0Y8","version":"v1.32.3+k0s.0","health":"ready"}]	2026-12-31 13:29:43.711165+00	{"drift":[],"ready":true,"version":null,"certificates":null}
5877e6c3-136d-4cea-bfda-6d8d5b8382ac	2026-12-31 13:30:26.934041+00	{"observedAt":"2026-12-31T13:30:26.934041986Z","hosts":{"10.213.0.11":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOZ9U3F/dUNj00b0Urn17TcnlMqoJFFgI6tJp6w849qA","bastionKey":null,"hostname":"n1","identifiers":{"machine-id":"c4f105f034d34e36af6d023d93d4d1f7"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.11/24"],"claim":{"cluster":"5877e6c3-136d-4cea-bfda-6d8d5b8382ac","clusterName":"k3s","machine":"9a8ad397-f7bd-0692-b218-ceac80f47df1","nodeName":"n1","nodeAddress":"10.213.0.11","controller":true,"pool":"control"},"epoch":1,"busy":false,"membership":"joined","caDigest":"5b66a81fbd37891d38b4f82815e80d571e2776c17ddc166d99b0447818c656a2","missingPackages":[],"release":"v1.32.3+k3s1","staged":null,"stamp":{"version":"v1.32.3+k3s1","settings":{"cluster":"38f8d3fb874c1b54","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"k3s":"v1.32.3+k3s1"},"services":{"k3s":{"active":true,"enabled":true}},"files":{},"modes":{},"owners":{},"placed":[],"routes":{"10.42.1.0/24":"10.213.0.12"},"altered":[],"networkFaults":[],"controlPlane":{"apiReady":true,"etcdHealthy":true,"etcdMembers":[{"id":12191365342008540644,"name":"n1-414d8e4b","peerAddress":"10.213.0.11","learner":false}],"loneDatastore":false,"certificatesExpireAt":"2027-12-31T13:30:11Z"},"fitness":null}},"10.213.0.12":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMKdoe3fC8FRK2C1oSv2eZRT6aYgrtc4ys6992E+lpQK","bastionKey":null,"hostname":"n2","identifiers":{"machine-id":"b3e63aa7300f45aaa03f8726c2966d33"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.12/24"],"claim":{"cluster":"5877e6c3-136d-4cea-bfda-6d8d5b8382ac","clusterName":"k3s","machine":"3686e8e9-b901-d22d-d702-5ff6cb098ee4","nodeName":"n2","nodeAddress":"10.213.0.12","controller":false,"pool":"apps"},"epoch":2,"busy":false,"membership":"joined","caDigest":"5b66a81fbd37891d38b4f82815e80d571e2776c17ddc166d99b0447818c656a2","missingPackages":[],"release":"v1.32.3+k3s1","staged":null,"stamp":{"version":"v1.32.3+k3s1","settings":{"cluster":"38f8d3fb874c1b54","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"k3s":"v1.32.3+k3s1"},"services":{"k3s-agent":{"active":true,"enabled":true}},"files":{},"modes":{},"owners":{},"placed":[],"routes":{"10.42.0.0/24":"10.213.0.11"},"altered":[],"networkFaults":[],"controlPlane":null,"fitness":null}}},"api":{"Ok":{"stateId":"19fffd4f-cbba-4024-8cc2-1231b33828fd","version":"v1.32.3+k3s1","nodes":{"n1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n1","kubernetes.io/os":"linux","node-role.kubernetes.io/control-plane":"true","node-role.kubernetes.io/etcd":"true","node-role.kubernetes.io/master":"true"},"annotations":{"etcd.k3s.cattle.io/node-address":"10.213.0.11","etcd.k3s.cattle.io/node-name":"n1-414d8e4b","k3s.io/hostname":"n1","k3s.io/internal-ip":"10.213.0.11","k3s.io/node-args":"[\\"server\\",\\"--cluster-cidr\\",\\"10.42.0.0/16\\",\\"--node-ip\\",\\"10.213.0.11\\",\\"--node-name\\",\\"n1\\",\\"--node-taint\\",\\"node-role.kubernetes.io/control-plane:NoSchedule\\",\\"--service-cidr\\",\\"10.43.0.0/16\\",\\"--cluster-init\\",\\"true\\",\\"--token\\",\\"********\\"]","k3s.io/node-config-hash":"5895d035380cfa1ab355728371c7de31101132df2dee201f5cd237f4e1bb4698","k3s.io/node-env":"{}","kubewright.io/owned":"{\\"labels\\":[\\"node-role.kubernetes.io/control-plane\\"],\\"taints\\":[\\"node-role.kubernetes.io/control-plane:NoSchedule\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[{"key":"node-role.kubernetes.io/control-plane","effect":"NoSchedule"}],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+k3s1","address":"10.213.0.11","podRange":"10.42.0.0/24"},"n2":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n2","kubernetes.io/os":"linux","tier":"web"},"annotations":{"k3s.io/hostname":"n2","k3s.io/internal-ip":"10.213.0.12","k3s.io/node-args":"[\\"agent\\",\\"--node-ip\\",\\"10.213.0.12\\",\\"--node-name\\",\\"n2\\",\\"--server\\",\\"https://10.213.0.11:6443\\",\\"--token\\",\\"********\\"]","k3s.io/node-config-hash":"2d387573e32670851677f9ae10b6bf6cf137ed71175ab4cc141a1c439abb54ff","k3s.io/node-env":"{}","kubewright.io/owned":"{\\"labels\\":[\\"tier\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+k3s1","address":"10.213.0.12","podRange":"10.42.1.0/24"}},"adjustments":["accessRoles","proxyFailover"],"objects":{}}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:30:26.934041986Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:26.588921533Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:23.083240656Z"},{"type":"EtcdHealthy","status":"True","reason":"MembersHealthy","message":"1 of 1 members are healthy","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:23.083240656Z"},{"type":"HostsReachable","status":"True","reason":"HostsAnswer","message":"every host answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:09.930059518Z"},{"type":"CertificatesValid","status":"True","reason":"Valid","message":"the first to expire is on n1, on 2027-12-31","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:23.083240656Z"}],"version":"v1.32.3+k3s1","endpoint":"https://10.213.0.11:6443","pools":[{"name":"control","desired":1,"ready":1},{"name":"apps","desired":1,"ready":1}],"certificatesExpireAt":"2027-12-31T13:30:11Z"}	t	[{"name":"n1","pool":"control","role":"controller","address":"10.213.0.11","nodeAddress":"10.213.0.11","hostKey":"SHA256:5g9JWlOqAIf+elj+z3LdHCtiTwIczcpkW3cbdLLf1Gg","version":"v1.32.3+k3s1","health":"ready"},{"name":"n2","pool":"apps","role":"worker","address":"10.213.0.12","nodeAddress":"10.213.0.12","hostKey":"SHA256:Ld8Sk07adHb3+ZBLV6LLGN417XBcgaBHTiAMSAGbqN0","version":"v1.32.3+k3s1","health":"ready"}]	2026-12-31 13:30:08.856899+00	{"drift":[],"ready":true,"version":null,"certificates":null}
9347cc5b-e630-40c6-9258-4af9da334cf0	2026-12-31 13:30:51.038439+00	{"observedAt":"2026-12-31T13:30:51.038439720Z","hosts":{"10.213.0.11":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINNh7NSTuBkEkdZxKA9BEblK6FWVcdqw/T/24hdAOcL3","bastionKey":null,"hostname":"n1","identifiers":{"machine-id":"31f50d3ee23244ff942a3f47f84aa32f"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.11/24"],"claim":{"cluster":"9347cc5b-e630-40c6-9258-4af9da334cf0","clusterName":"rke2","machine":"047bb2e7-57ef-1e6d-c799-5fbe0b25a86d","nodeName":"n1","nodeAddress":"10.213.0.11","controller":true,"pool":"control"},"epoch":1,"busy":false,"membership":"joined","caDigest":"ab8451ab78e8e4ff32a69dce01fc8186af0291470f152a21621c9f40991b2b34","missingPackages":[],"release":"v1.32.3+rke2r1","staged":null,"stamp":{"version":"v1.32.3+rke2r1","settings":{"cluster":"38f8d3fb874c1b54","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"rke2":"v1.32.3+rke2r1"},"services":{"rke2-server":{"active":true,"enabled":true}},"files":{},"modes":{},"owners":{},"placed":[],"routes":{"10.42.1.0/24":"10.213.0.12"},"altered":[],"networkFaults":[],"controlPlane":{"apiReady":true,"etcdHealthy":true,"etcdMembers":[{"id":12191365342008540644,"name":"n1-5893a623","peerAddress":"10.213.0.11","learner":false}],"loneDatastore":false,"certificatesExpireAt":"2027-12-31T13:30:35Z"},"fitness":null}},"10.213.0.12":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIInHLVV6JLMKGja5PvA9s7Nn2xOvQwDWOWp3JDLxTKI8","bastionKey":null,"hostname":"n2","identifiers":{"machine-id":"94313547ac6c40e891404c08820b0321"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.12/24"],"claim":{"cluster":"9347cc5b-e630-40c6-9258-4af9da334cf0","clusterName":"rke2","machine":"049b4e6c-a4ee-b98f-1f64-3c81714e44b1","nodeName":"n2","nodeAddress":"10.213.0.12","controller":false,"pool":"apps"},"epoch":2,"busy":false,"membership":"joined","caDigest":"ab8451ab78e8e4ff32a69dce01fc8186af0291470f152a21621c9f40991b2b34","missingPackages":[],"release":"v1.32.3+rke2r1","staged":null,"stamp":{"version":"v1.32.3+rke2r1","settings":{"cluster":"38f8d3fb874c1b54","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"rke2":"v1.32.3+rke2r1"},"services":{"rke2-agent":{"active":true,"enabled":true}},"files":{},"modes":{},"owners":{},"placed":[],"routes":{"10.42.0.0/24":"10.213.0.11"},"altered":[],"networkFaults":[],"controlPlane":null,"fitness":null}}},"api":{"Ok":{"stateId":"4409febc-f8ee-46db-9f3a-603d6f15026e","version":"v1.32.3+rke2r1","nodes":{"n1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n1","kubernetes.io/os":"linux","node-role.kubernetes.io/control-plane":"true","node-role.kubernetes.io/etcd":"true","node-role.kubernetes.io/master":"true"},"annotations":{"etcd.rke2.cattle.io/node-address":"10.213.0.11","etcd.rke2.cattle.io/node-name":"n1-5893a623","kubewright.io/owned":"{\\"labels\\":[\\"node-role.kubernetes.io/control-plane\\"],\\"taints\\":[\\"node-role.kubernetes.io/control-plane:NoSchedule\\"]}","node.alpha.kubernetes.io/ttl":"0","rke2.io/hostname":"n1","rke2.io/internal-ip":"10.213.0.11","rke2.io/node-args":"[\\"server\\",\\"--cluster-cidr\\",\\"10.42.0.0/16\\",\\"--node-ip\\",\\"10.213.0.11\\",\\"--node-name\\",\\"n1\\",\\"--node-taint\\",\\"node-role.kubernetes.io/control-plane:NoSchedule\\",\\"--service-cidr\\",\\"10.43.0.0/16\\",\\"--token\\",\\"********\\"]","rke2.io/node-config-hash":"9ea7d8caaa7d6b4905bf85d67ab530cca9a203242f7670b4e3f980361451cf99","rke2.io/node-env":"{}","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[{"key":"node-role.kubernetes.io/control-plane","effect":"NoSchedule"}],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+rke2r1","address":"10.213.0.11","podRange":"10.42.0.0/24"},"n2":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"n2","kubernetes.io/os":"linux","tier":"web"},"annotations":{"kubewright.io/owned":"{\\"labels\\":[\\"tier\\"]}","node.alpha.kubernetes.io/ttl":"0","rke2.io/hostname":"n2","rke2.io/internal-ip":"10.213.0.12","rke2.io/node-args":"[\\"agent\\",\\"--node-ip\\",\\"10.213.0.12\\",\\"--node-name\\",\\"n2\\",\\"--server\\",\\"https://10.213.0.11:9345\\",\\"--token\\",\\"********\\"]","rke2.io/node-config-hash":"765a81f30204d6e250750894b4950479f2b7f8441ef507ce799c89ce0e42117f","rke2.io/node-env":"{}","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+rke2r1","address":"10.213.0.12","podRange":"10.42.1.0/24"}},"adjustments":["accessRoles","proxyFailover"],"objects":{}}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:30:51.038439720Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:50.667245442Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:47.385588394Z"},{"type":"EtcdHealthy","status":"True","reason":"MembersHealthy","message":"1 of 1 members are healthy","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:47.385588394Z"},{"type":"HostsReachable","status":"True","reason":"HostsAnswer","message":"every host answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:32.970906804Z"},{"type":"CertificatesValid","status":"True","reason":"Valid","message":"the first to expire is on n1, on 2027-12-31","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:47.385588394Z"}],"version":"v1.32.3+rke2r1","endpoint":"https://10.213.0.11:6443","pools":[{"name":"control","desired":1,"ready":1},{"name":"apps","desired":1,"ready":1}],"certificatesExpireAt":"2027-12-31T13:30:35Z"}	t	[{"name":"n1","pool":"control","role":"controller","address":"10.213.0.11","nodeAddress":"10.213.0.11","hostKey":"SHA256:dYBo6n9cQhWyzDmYt318Xtq8fGIM3BOdo93kF2k+6no","version":"v1.32.3+rke2r1","health":"ready"},{"name":"n2","pool":"apps","role":"worker","address":"10.213.0.12","nodeAddress":"10.213.0.12","hostKey":"SHA256:x0gHVrewzgwD+sqyHA/heZywqerUni/b2tKHMic1Ao8","version":"v1.32.3+rke2r1","health":"ready"}]	2026-12-31 13:30:31.870902+00	{"drift":[],"ready":true,"version":null,"certificates":null}
9ae53e74-10b6-4674-ab3a-48c045a1357f	2026-12-31 13:32:02.07567+00	{"observedAt":"2026-12-31T13:32:02.075670023Z","hosts":{},"api":{"Ok":{"stateId":"","version":"","nodes":{"i-ab7a59e0515059b77.eu-west-1.compute.internal":{"labels":{"eks.amazonaws.com/capacityType":"ON_DEMAND","eks.amazonaws.com/nodegroup":"apps","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"i-ab7a59e0515059b77.eu-west-1.compute.internal","kubernetes.io/os":"linux","node.kubernetes.io/instance-type":"t3.medium","tier":"web","topology.kubernetes.io/region":"eu-west-1","topology.kubernetes.io/zone":"eu-west-1a"},"annotations":{},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.0-eks-5e0fdde","address":"10.200.0.10","podRange":null},"i-c63f48b820e330ae6.eu-west-1.compute.internal":{"labels":{"eks.amazonaws.com/capacityType":"ON_DEMAND","eks.amazonaws.com/nodegroup":"apps","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"i-c63f48b820e330ae6.eu-west-1.compute.internal","kubernetes.io/os":"linux","node.kubernetes.io/instance-type":"t3.medium","tier":"web","topology.kubernetes.io/region":"eu-west-1","topology.kubernetes.io/zone":"eu-west-1b"},"annotations":{},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.0-eks-5e0fdde","address":"10.200.0.11","podRange":null}},"adjustments":[],"objects":{}}},"managed":{"Ok":{"cluster":{"id":"arn:aws:eks:eu-west-1:111122223333:cluster/eks@1798723919","state":"ready","minor":32,"endpoint":"https://127.0.0.1:35219","fixed":{"roleArn":"arn:aws:iam::123456789012:role/cluster","securityGroups":[],"subnets":["subnet-0aaaaaaaaaaaaaaaa","subnet-0bbbbbbbbbbbbbbbb"]},"updatePolicy":null,"isProtected":false},"isNameTaken":false,"twins":[],"pools":{"apps":{"id":"arn:aws:eks:eu-west-1:111122223333:nodegroup/eks/apps/65363c93-e269-42b2-ba1f-cd2434480964","state":"ready","fixed":{"amiType":"AL2023_x86_64_STANDARD","diskSize":20,"instanceTypes":["t3.medium"],"nodeRoleArn":"arn:aws:iam::123456789012:role/node","spot":false,"subnets":["subnet-0aaaaaaaaaaaaaaaa","subnet-0bbbbbbbbbbbbbbbb"]},"size":{"desired":2,"min":0,"max":2,"autoscale":null},"template":{"labels":{"tier":"web"},"annotations":{},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"silent","message":"","version":"","address":null,"podRange":null},"minor":32}},"lagSeconds":120}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:32:02.075670023Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:32:00.293922948Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:59.930758793Z"}],"version":"v1.32","endpoint":"https://127.0.0.1:35219","pools":[{"name":"apps","desired":2,"ready":2}]}	t	[{"name":"i-ab7a59e0515059b77.eu-west-1.compute.internal","pool":"apps","role":"worker","address":"10.200.0.10","nodeAddress":"10.200.0.10","version":"v1.32.0-eks-5e0fdde","health":"ready"},{"name":"i-c63f48b820e330ae6.eu-west-1.compute.internal","pool":"apps","role":"worker","address":"10.200.0.11","nodeAddress":"10.200.0.11","version":"v1.32.0-eks-5e0fdde","health":"ready"}]	2026-12-31 13:31:58.473639+00	{"drift":[],"ready":true,"version":null,"certificates":null}
23a7dcf0-b758-47b0-a3d0-0818da572125	2026-12-31 13:31:08.884553+00	{"observedAt":"2026-12-31T13:31:08.884553011Z","hosts":{"10.213.0.129":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMCmbF2aNdcuZ0kYUl00sVELq1UF+TIp8DERIMk4mJK5","bastionKey":null,"hostname":"hetzner-apps-1","identifiers":{"machine-id":"e652217a8922427ea4bbf4cf6946c454"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.129/32","10.0.0.3/32","10.42.1.0/32"],"claim":{"cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125","clusterName":"hetzner","machine":"85f31f6f-df48-e271-ccca-9e3ee6f0046c","nodeName":"hetzner-apps-1","nodeAddress":"10.0.0.3","controller":false,"pool":"apps"},"epoch":1,"busy":false,"membership":"joined","caDigest":"5a924d78f4ec8bcf889612ba3109e5cb014fb112f39867ac8b34f51787f66500","missingPackages":[],"release":"v1.32.3+k3s1","staged":null,"stamp":{"version":"v1.32.3+k3s1","settings":{"cluster":"3d96266bb49f6713","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"k3s":"v1.32.3+k3s1"},"services":{"k3s-agent":{"active":true,"enabled":true}},"files":{},"modes":{},"owners":{},"placed":[],"routes":{"10.0.0.0/10":"10.0.0.1","10.42.0.0/24":"10.42.0.0"},"altered":[],"networkFaults":[],"controlPlane":null,"fitness":null}},"10.213.0.130":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICOKB85G9M0C8E5+OZQhn8qLyz5H/jx0PteucuynOg9X","bastionKey":null,"hostname":"hetzner-control-1","identifiers":{"machine-id":"a75348d7c2fa4c518564628ddd4fe3a2"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.213.0.130/32","10.0.0.4/32","10.42.0.0/32"],"claim":{"cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125","clusterName":"hetzner","machine":"b83f2e9b-c5e1-e778-22ee-1b8d3ff23122","nodeName":"hetzner-control-1","nodeAddress":"10.0.0.4","controller":true,"pool":"control"},"epoch":1,"busy":false,"membership":"joined","caDigest":"5a924d78f4ec8bcf889612ba3109e5cb014fb112f39867ac8b34f51787f66500","missingPackages":[],"release":"v1.32.3+k3s1","staged":null,"stamp":{"version":"v1.32.3+k3s1","settings":{"cluster":"3d96266bb49f6713","node":"44136fa355b3678a","addons":"e3b0c44298fc1c14"},"pool":"28580172a5d3db21"},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"k3s":"v1.32.3+k3s1"},"services":{"k3s":{"active":true,"enabled":true}},"files":{},"modes":{},"owners":{},"placed":[],"routes":{"10.0.0.0/10":"10.0.0.1","10.42.1.0/24":"10.42.1.0"},"altered":[],"networkFaults":[],"controlPlane":{"apiReady":true,"etcdHealthy":true,"etcdMembers":[{"id":6109302229552863147,"name":"hetzner-control-1-e0ceabd8","peerAddress":"10.0.0.4","learner":false}],"loneDatastore":false,"certificatesExpireAt":"2027-12-31T13:30:57Z"},"fitness":null}}},"api":{"Ok":{"stateId":"f84b78c8-f89c-4ebb-8058-7f430d4aedd5","version":"v1.32.3+k3s1","nodes":{"hetzner-apps-1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"hetzner-apps-1","kubernetes.io/os":"linux","tier":"web"},"annotations":{"k3s.io/hostname":"hetzner-apps-1","k3s.io/internal-ip":"10.0.0.3","k3s.io/node-args":"[\\"agent\\",\\"--flannel-iface\\",\\"enp7s0\\",\\"--kubelet-arg\\",\\"provider-id=hcloud://5000000010\\",\\"--node-ip\\",\\"10.0.0.3\\",\\"--node-name\\",\\"hetzner-apps-1\\",\\"--server\\",\\"https://10.0.0.4:6443\\",\\"--token\\",\\"********\\"]","k3s.io/node-config-hash":"2e7df2d1dba6b19070abb4e39cf32737372a058097099a35706ecb51000bd1e7","k3s.io/node-env":"{}","kubewright.io/owned":"{\\"labels\\":[\\"tier\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+k3s1","address":"10.0.0.3","podRange":"10.42.1.0/24"},"hetzner-control-1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"hetzner-control-1","kubernetes.io/os":"linux","node-role.kubernetes.io/control-plane":"true","node-role.kubernetes.io/etcd":"true","node-role.kubernetes.io/master":"true"},"annotations":{"etcd.k3s.cattle.io/node-address":"10.0.0.4","etcd.k3s.cattle.io/node-name":"hetzner-control-1-e0ceabd8","k3s.io/hostname":"hetzner-control-1","k3s.io/internal-ip":"10.0.0.4","k3s.io/node-args":"[\\"server\\",\\"--cluster-cidr\\",\\"10.42.0.0/16\\",\\"--flannel-iface\\",\\"enp7s0\\",\\"--kubelet-arg\\",\\"provider-id=hcloud://5000000016\\",\\"--node-ip\\",\\"10.0.0.4\\",\\"--node-name\\",\\"hetzner-control-1\\",\\"--node-taint\\",\\"node-role.kubernetes.io/control-plane:NoSchedule\\",\\"--service-cidr\\",\\"10.43.0.0/16\\",\\"--tls-san\\",\\"10.213.0.128\\",\\"--cluster-init\\",\\"true\\",\\"--token\\",\\"********\\"]","k3s.io/node-config-hash":"80f145ee77c6a84db1784d1d4fa70d7ff766ad56b606f0ee7a04c2c9cbff80c0","k3s.io/node-env":"{}","kubewright.io/owned":"{\\"labels\\":[\\"node-role.kubernetes.io/control-plane\\"],\\"taints\\":[\\"node-role.kubernetes.io/control-plane:NoSchedule\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[{"key":"node-role.kubernetes.io/control-plane","effect":"NoSchedule"}],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3+k3s1","address":"10.0.0.4","podRange":"10.42.0.0/24"}},"adjustments":["accessRoles","proxyFailover"],"objects":{}}},"cloud":{"Ok":{"inventory":{"resources":[{"resource":{"kind":"network","name":"hetzner-network","settings":{"ip_range":"10.0.0.0/10","labels":{"kubewright.io/cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125"},"network_zone":"eu-central","subnet":"10.0.0.0/16"}},"id":"5000000001","borrowed":false},{"resource":{"kind":"sshKey","name":"hetzner-147f7573","settings":null},"id":"5000000002","borrowed":false},{"resource":{"kind":"firewall","name":"hetzner-firewall","settings":{"labels":{"kubewright.io/cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125"},"rules":[{"description":null,"destination_ips":[],"direction":"in","port":"22","protocol":"tcp","source_ips":["0.0.0.0/0"]},{"description":null,"destination_ips":[],"direction":"in","port":"6443","protocol":"tcp","source_ips":["0.0.0.0/0"]},{"description":null,"destination_ips":[],"direction":"in","port":null,"protocol":"icmp","source_ips":["0.0.0.0/0","::/0"]}],"selector":"kubewright.io/cluster=23a7dcf0-b758-47b0-a3d0-0818da572125"}},"id":"5000000003","borrowed":false},{"resource":{"kind":"placementGroup","name":"hetzner-apps-spread1","settings":{"labels":{"kubewright.io/cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125"},"type":"spread"}},"id":"5000000006","borrowed":false},{"resource":{"kind":"placementGroup","name":"hetzner-control-spread1","settings":{"labels":{"kubewright.io/cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125"},"type":"spread"}},"id":"5000000007","borrowed":false},{"resource":{"kind":"loadBalancer","name":"hetzner-api","settings":{"attached":true,"labels":{"kubewright.io/cluster":"23a7dcf0-b758-47b0-a3d0-0818da572125"},"location":"fsn1","service":{"destination_port":6443,"health_check":{"interval":5,"port":6443,"protocol":"tcp","retries":2,"timeout":3},"listen_port":6443,"protocol":"tcp","proxyprotocol":false},"target":{"label_selector":{"selector":"kubewright.io/cluster=23a7dcf0-b758-47b0-a3d0-0818da572125,kubewright.io/role=controller"},"type":"label_selector","use_private_ip":true},"type":"lb11"}},"id":"5000000008","borrowed":false}],"servers":{"hetzner-apps-1":{"name":"hetzner-apps-1","id":"5000000010","providerId":"hcloud://5000000010","power":"running","machineType":"cx33","location":"fsn1","publicAddress":"10.213.0.129","privateAddress":"10.0.0.3","firstKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOjasGyu4cBtf1jH0uIVkLaxnyEChGbS5AGGor52cdti","keys":null,"uses":[["placementGroup","5000000006"]],"fault":null,"unmarked":false},"hetzner-control-1":{"name":"hetzner-control-1","id":"5000000016","providerId":"hcloud://5000000016","power":"running","machineType":"cx23","location":"fsn1","publicAddress":"10.213.0.130","privateAddress":"10.0.0.4","firstKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGB3GuMWMCQKTz0w9z6pOVtxg5jLS8xCHA6vH+ZBNX65","keys":null,"uses":[["placementGroup","5000000007"]],"fault":null,"unmarked":false}},"apiAddress":"10.213.0.128","user":null,"leftovers":[]},"publicKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGF/boDGk4Wr07XynkCKsMTAC+9lGASCSArR9qhOamyO","arrivals":{}}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:31:08.884553011Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:05.897933442Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:05.897933442Z"},{"type":"EtcdHealthy","status":"True","reason":"MembersHealthy","message":"1 of 1 members are healthy","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:05.897933442Z"},{"type":"HostsReachable","status":"True","reason":"HostsAnswer","message":"every host answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:30:53.876843756Z"},{"type":"CertificatesValid","status":"True","reason":"Valid","message":"the first to expire is on hetzner-control-1, on 2027-12-31","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:05.897933442Z"}],"version":"v1.32.3+k3s1","endpoint":"https://10.213.0.128:6443","pools":[{"name":"control","desired":1,"ready":1},{"name":"apps","desired":1,"ready":1}],"certificatesExpireAt":"2027-12-31T13:30:57Z"}	t	[{"name":"hetzner-control-1","pool":"control","role":"controller","address":"10.213.0.130","nodeAddress":"10.0.0.4","hostKey":"SHA256:iAqwk2AoF0WWex5qo15529gnNLYnCG/UkvsdUkE7Z7I","version":"v1.32.3+k3s1","health":"ready"},{"name":"hetzner-apps-1","pool":"apps","role":"worker","address":"10.213.0.129","nodeAddress":"10.0.0.3","hostKey":"SHA256:OurM6q8rvtpy5+z3P54jgBq29FwK23Ys04MFklIei58","version":"v1.32.3+k3s1","health":"ready"}]	2026-12-31 13:30:52.822146+00	{"drift":[],"ready":true,"version":null,"certificates":null}
2e6d58b5-1d40-4177-a816-e13d36368929	2026-12-31 13:31:45.996752+00	{"observedAt":"2026-12-31T13:31:45.996752921Z","hosts":{"10.213.0.129":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA/WmXnB309eYNxxauPzc5UrDxzYu3Zvf7KE3a2uTQes","bastionKey":null,"hostname":"gce-apps-1","identifiers":{"machine-id":"7b316468accd4c6f8c5715630874c68d"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.0.0.2/32"],"claim":{"cluster":"2e6d58b5-1d40-4177-a816-e13d36368929","clusterName":"gce","machine":"6ad8b8b6-25ab-1210-613b-80097d3b8b02","nodeName":"gce-apps-1","nodeAddress":"10.0.0.2","controller":false,"pool":"apps"},"epoch":2,"busy":false,"membership":"joined","caDigest":"6a2fbdaea39558ce3b20dd52169c2d9d52cbd4471427ca5c4a364db414dbc081","missingPackages":[],"release":"v1.32.3","staged":null,"stamp":{"version":"v1.32.3","settings":{"cluster":"d780b28b86a4035d","node":"74234e98afe7498f","addons":"8c26fd89a454f435"}},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"kubeadm":"v1.32.3","kubelet":"v1.32.3"},"services":{"containerd":{"active":true,"enabled":true},"kubelet":{"active":true,"enabled":true},"kubewright-network":{"active":false,"enabled":true}},"files":{"/etc/cni/net.d/10-kubewright.conflist":"239f83fb51d4a19df99c7c09319c57097e02ebf0247bbd0cf83b6afc56db6892","/etc/containerd/config.toml":"6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e","/etc/kubewright/network":"89a406bcf33a391ed39bd2cd16549d718110636876a0075c1fe9c53813450152","/etc/sysctl.d/99-zz-kubewright.conf":"49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f","/etc/systemd/networkd.conf.d/kubewright.conf":"0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc","/etc/systemd/system/kubelet.service":"6e757d8e233e207bdf0cf700f9c5f4f6737d22ba8f566f072aa0aa0acc0a74b2","/etc/systemd/system/kubewright-network.service":"f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043","/usr/local/lib/kubewright/network":"28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7"},"modes":{},"owners":{},"placed":[],"routes":{},"altered":[],"networkFaults":[],"controlPlane":null,"fitness":null}},"10.213.0.130":{"Ok":{"hostKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGz9TUGDz+0kbGjpOMlCW8mk0DfVpD/99R2tPrN7ujPK","bastionKey":null,"hostname":"gce-control-1","identifiers":{"machine-id":"ae43d72e6f5b49be9d3e3880010c42b7"},"arch":"amd64","container":true,"openrc":false,"addresses":["10.0.0.3/32"],"claim":{"cluster":"2e6d58b5-1d40-4177-a816-e13d36368929","clusterName":"gce","machine":"6641af8e-a721-ef87-917a-8b6c230230f6","nodeName":"gce-control-1","nodeAddress":"10.0.0.3","controller":true,"pool":"control"},"epoch":2,"busy":false,"membership":"joined","caDigest":"6a2fbdaea39558ce3b20dd52169c2d9d52cbd4471427ca5c4a364db414dbc081","missingPackages":[],"release":"v1.32.3","staged":null,"stamp":{"version":"v1.32.3","settings":{"cluster":"d780b28b86a4035d","node":"74234e98afe7498f","addons":"8c26fd89a454f435"}},"upgrading":false,"adopted":false,"packaged":false,"errands":[],"hooksDue":[],"onPreviousKey":false,"previousKeyIsAuthorized":false,"programs":{"kubeadm":"v1.32.3","kubectl":"v1.32.3","kubelet":"v1.32.3"},"services":{"containerd":{"active":true,"enabled":true},"kubelet":{"active":true,"enabled":true},"kubewright-network":{"active":false,"enabled":true}},"files":{"/etc/cni/net.d/10-kubewright.conflist":"5c1f752d39d0396148dbe0b582553bd0673b38585e884b6aa31b64850c7d0780","/etc/containerd/config.toml":"6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e","/etc/kubewright/network":"89a406bcf33a391ed39bd2cd16549d718110636876a0075c1fe9c53813450152","/etc/sysctl.d/99-zz-kubewright.conf":"49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f","/etc/systemd/networkd.conf.d/kubewright.conf":"0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc","/etc/systemd/system/kubelet.service":"6e757d8e233e207bdf0cf700f9c5f4f6737d22ba8f566f072aa0aa0acc0a74b2","/etc/systemd/system/kubewright-network.service":"f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043","/usr/local/lib/kubewright/network":"28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7"},"modes":{},"owners":{},"placed":[],"routes":{},"altered":[],"networkFaults":[],"controlPlane":{"apiReady":true,"etcdHealthy":true,"etcdMembers":[{"id":2743428705305199853,"name":"gce-control-1","peerAddress":"10.0.0.3","learner":false}],"loneDatastore":false,"certificatesExpireAt":"2027-12-31T13:31:24Z"},"fitness":null}}},"api":{"Ok":{"stateId":"0e2599a1-cd68-478c-a05d-43661840d10b","version":"v1.32.3","nodes":{"gce-apps-1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"gce-apps-1","kubernetes.io/os":"linux","tier":"web"},"annotations":{"kubeadm.alpha.kubernetes.io/cri-socket":"unix:///run/containerd/containerd.sock","kubewright.io/owned":"{\\"labels\\":[\\"tier\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3","address":"10.0.0.2","podRange":"10.244.1.0/24"},"gce-control-1":{"labels":{"beta.kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","kubernetes.io/hostname":"gce-control-1","kubernetes.io/os":"linux","node-role.kubernetes.io/control-plane":"","node.kubernetes.io/exclude-from-external-load-balancers":""},"annotations":{"kubeadm.alpha.kubernetes.io/cri-socket":"unix:///run/containerd/containerd.sock","kubewright.io/owned":"{\\"labels\\":[\\"node-role.kubernetes.io/control-plane\\"],\\"taints\\":[\\"node-role.kubernetes.io/control-plane:NoSchedule\\"]}","node.alpha.kubernetes.io/ttl":"0","volumes.kubernetes.io/controller-managed-attach-detach":"true"},"taints":[{"key":"node-role.kubernetes.io/control-plane","effect":"NoSchedule"}],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3","address":"10.0.0.3","podRange":"10.244.0.0/24"}},"adjustments":["accessRoles","proxyFailover","dnsSpread"],"objects":{}}},"cloud":{"Ok":{"inventory":{"resources":[{"resource":{"kind":"network","name":"gce-network","settings":{"autoCreateSubnetworks":false,"creationTimestamp":"2026-12-31T13:31:11.988+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","id":"3020953378499930131","kind":"compute#network","name":"gce-network","networkFirewallPolicyEnforcementOrder":"AFTER_CLASSIC_FIREWALL","routingConfig":{"routingMode":"REGIONAL"},"selfLink":"projects/lab-project/global/networks/gce-network","subnetworks":["projects/lab-project/regions/europe-west1/subnetworks/gce-nodes"]}},"id":"projects/lab-project/global/networks/gce-network","borrowed":false},{"resource":{"kind":"subnetwork","name":"gce-nodes","settings":{"creationTimestamp":"2026-12-31T13:31:12.253+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","fingerprint":"YVUyXfe5d9k=","gatewayAddress":"10.0.0.1","id":"3393934229140647180","ipCidrRange":"10.0.0.0/16","kind":"compute#subnetwork","name":"gce-nodes","network":"projects/lab-project/global/networks/gce-network","privateIpGoogleAccess":false,"privateIpv6GoogleAccess":"DISABLE_GOOGLE_ACCESS","purpose":"PRIVATE","region":"projects/lab-project/regions/europe-west1","selfLink":"projects/lab-project/regions/europe-west1/subnetworks/gce-nodes","stackType":"IPV4_ONLY"}},"id":"projects/lab-project/regions/europe-west1/subnetworks/gce-nodes","borrowed":false},{"resource":{"kind":"firewall","name":"gce-checks","settings":{"allowed":[{"IPProtocol":"tcp","ports":["6443"]}],"creationTimestamp":"2026-12-31T13:31:12.535+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","direction":"INGRESS","disabled":false,"id":"2269608998351227927","kind":"compute#firewall","logConfig":{"enable":false},"name":"gce-checks","network":"projects/lab-project/global/networks/gce-network","priority":1000,"selfLink":"projects/lab-project/global/firewalls/gce-checks","sourceRanges":["35.191.0.0/16","209.85.152.0/22","209.85.204.0/22"],"targetTags":["gce-node"]}},"id":"projects/lab-project/global/firewalls/gce-checks","borrowed":false},{"resource":{"kind":"firewall","name":"gce-internal","settings":{"allowed":[{"IPProtocol":"all"}],"creationTimestamp":"2026-12-31T13:31:12.520+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","direction":"INGRESS","disabled":false,"id":"6893821487733069117","kind":"compute#firewall","logConfig":{"enable":false},"name":"gce-internal","network":"projects/lab-project/global/networks/gce-network","priority":1000,"selfLink":"projects/lab-project/global/firewalls/gce-internal","sourceRanges":["10.0.0.0/16","10.244.0.0/16"],"targetTags":["gce-node"]}},"id":"projects/lab-project/global/firewalls/gce-internal","borrowed":false},{"resource":{"kind":"firewall","name":"gce-tcp22","settings":{"allowed":[{"IPProtocol":"tcp","ports":["22"]}],"creationTimestamp":"2026-12-31T13:31:12.528+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","direction":"INGRESS","disabled":false,"id":"3686004551294862402","kind":"compute#firewall","logConfig":{"enable":false},"name":"gce-tcp22","network":"projects/lab-project/global/networks/gce-network","priority":1000,"selfLink":"projects/lab-project/global/firewalls/gce-tcp22","sourceRanges":["0.0.0.0/0"],"targetTags":["gce-node"]}},"id":"projects/lab-project/global/firewalls/gce-tcp22","borrowed":false},{"resource":{"kind":"firewall","name":"gce-tcp6443","settings":{"allowed":[{"IPProtocol":"tcp","ports":["6443"]}],"creationTimestamp":"2026-12-31T13:31:12.532+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","direction":"INGRESS","disabled":false,"id":"2384880512417365921","kind":"compute#firewall","logConfig":{"enable":false},"name":"gce-tcp6443","network":"projects/lab-project/global/networks/gce-network","priority":1000,"selfLink":"projects/lab-project/global/firewalls/gce-tcp6443","sourceRanges":["0.0.0.0/0"],"targetTags":["gce-node"]}},"id":"projects/lab-project/global/firewalls/gce-tcp6443","borrowed":false},{"resource":{"kind":"instanceTemplate","name":"gce-apps-834fe467","settings":null},"id":"projects/lab-project/global/instanceTemplates/gce-apps-834fe467","borrowed":false},{"resource":{"kind":"instanceTemplate","name":"gce-control-d3f5d614","settings":null},"id":"projects/lab-project/global/instanceTemplates/gce-control-d3f5d614","borrowed":false},{"resource":{"kind":"address","name":"gce-api","settings":{"address":"10.213.0.128","addressType":"EXTERNAL","creationTimestamp":"2026-12-31T13:31:13.338+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","id":"8487173490055186704","kind":"compute#address","labelFingerprint":"RBNvo1WzZ4o=","name":"gce-api","networkTier":"PREMIUM","region":"projects/lab-project/regions/europe-west1","selfLink":"projects/lab-project/regions/europe-west1/addresses/gce-api","status":"IN_USE","users":["projects/lab-project/regions/europe-west1/forwardingRules/gce-api"]}},"id":"projects/lab-project/regions/europe-west1/addresses/gce-api","borrowed":false},{"resource":{"kind":"healthCheck","name":"gce-api","settings":{"checkIntervalSec":5,"creationTimestamp":"2026-12-31T13:31:13.616+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","healthyThreshold":2,"id":"1716901656999760128","kind":"compute#healthCheck","name":"gce-api","region":"projects/lab-project/regions/europe-west1","selfLink":"projects/lab-project/regions/europe-west1/healthChecks/gce-api","tcpHealthCheck":{"port":6443,"proxyHeader":"NONE"},"timeoutSec":5,"type":"TCP","unhealthyThreshold":2}},"id":"projects/lab-project/regions/europe-west1/healthChecks/gce-api","borrowed":false},{"resource":{"kind":"backendService","name":"gce-api","settings":{"backends":[{"balancingMode":"CONNECTION","group":"projects/lab-project/zones/europe-west1-b/instanceGroups/gce-control-b"}],"connectionDraining":{"drainingTimeoutSec":0},"creationTimestamp":"2026-12-31T13:31:13.888+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","fingerprint":"1f12UN69fbM=","healthChecks":["projects/lab-project/regions/europe-west1/healthChecks/gce-api"],"id":"4191841287038844659","kind":"compute#backendService","loadBalancingScheme":"EXTERNAL","name":"gce-api","protocol":"TCP","region":"projects/lab-project/regions/europe-west1","selfLink":"projects/lab-project/regions/europe-west1/backendServices/gce-api","sessionAffinity":"NONE","timeoutSec":30}},"id":"projects/lab-project/regions/europe-west1/backendServices/gce-api","borrowed":false},{"resource":{"kind":"loadBalancer","name":"gce-api","settings":{"IPAddress":"10.213.0.128","IPProtocol":"TCP","backendService":"projects/lab-project/regions/europe-west1/backendServices/gce-api","creationTimestamp":"2026-12-31T13:31:14.166+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","fingerprint":"FVWlRZwrZOk=","id":"198332912589590243","kind":"compute#forwardingRule","labelFingerprint":"RBNvo1WzZ4o=","loadBalancingScheme":"EXTERNAL","name":"gce-api","networkTier":"PREMIUM","ports":["6443"],"region":"projects/lab-project/regions/europe-west1","selfLink":"projects/lab-project/regions/europe-west1/forwardingRules/gce-api"}},"id":"projects/lab-project/regions/europe-west1/forwardingRules/gce-api","borrowed":false},{"resource":{"kind":"route","name":"gce-apps-1-d318790d","settings":{"creationTimestamp":"2026-12-31T13:31:41.394+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","destRange":"10.244.1.0/24","id":"7164952762005344869","kind":"compute#route","name":"gce-apps-1-d318790d","network":"projects/lab-project/global/networks/gce-network","nextHopInstance":"projects/lab-project/zones/europe-west1-c/instances/gce-apps-1","priority":1000,"selfLink":"projects/lab-project/global/routes/gce-apps-1-d318790d"}},"id":"projects/lab-project/global/routes/gce-apps-1-d318790d","borrowed":false},{"resource":{"kind":"route","name":"gce-control-1-a7745fa0","settings":{"creationTimestamp":"2026-12-31T13:31:41.383+00:00","description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","destRange":"10.244.0.0/24","id":"9152159305759861946","kind":"compute#route","name":"gce-control-1-a7745fa0","network":"projects/lab-project/global/networks/gce-network","nextHopInstance":"projects/lab-project/zones/europe-west1-b/instances/gce-control-1","priority":1000,"selfLink":"projects/lab-project/global/routes/gce-control-1-a7745fa0"}},"id":"projects/lab-project/global/routes/gce-control-1-a7745fa0","borrowed":false},{"resource":{"kind":"instanceGroup","name":"gce-control-b","settings":{"baseInstanceName":"gce-control-b","creationTimestamp":"2026-12-31T13:31:13.064+00:00","currentActions":{"abandoning":0,"creating":0,"creatingWithoutRetries":0,"deleting":0,"none":1,"recreating":0,"refreshing":0,"restarting":0,"verifying":0},"description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","fingerprint":"jmCjAoVry2Q=","id":"6990185374834096070","instanceGroup":"projects/lab-project/zones/europe-west1-b/instanceGroups/gce-control-b","instanceLifecyclePolicy":{"defaultActionOnFailure":"DO_NOTHING","forceUpdateOnRepair":"NO"},"instanceTemplate":"projects/lab-project/global/instanceTemplates/gce-control-d3f5d614","kind":"compute#instanceGroupManager","listManagedInstancesResults":"PAGELESS","name":"gce-control-b","selfLink":"projects/lab-project/zones/europe-west1-b/instanceGroupManagers/gce-control-b","standbyPolicy":{"initialDelaySec":0,"mode":"MANUAL"},"status":{"allInstancesConfig":{"effective":true},"isStable":true,"stateful":{"hasStatefulConfig":true,"perInstanceConfigs":{"allEffective":true}},"versionTarget":{"isReached":true}},"targetSize":1,"targetStoppedSize":0,"targetSuspendedSize":0,"updatePolicy":{"maxSurge":{"fixed":0},"maxUnavailable":{"fixed":1},"minimalAction":"REPLACE","replacementMethod":"RECREATE","type":"OPPORTUNISTIC"},"versions":[{"instanceTemplate":"projects/lab-project/global/instanceTemplates/gce-control-d3f5d614"}],"zone":"europe-west1-b"}},"id":"projects/lab-project/zones/europe-west1-b/instanceGroupManagers/gce-control-b","borrowed":false},{"resource":{"kind":"instanceGroup","name":"gce-apps-c","settings":{"baseInstanceName":"gce-apps-c","creationTimestamp":"2026-12-31T13:31:13.069+00:00","currentActions":{"abandoning":0,"creating":0,"creatingWithoutRetries":0,"deleting":0,"none":1,"recreating":0,"refreshing":0,"restarting":0,"verifying":0},"description":"kubewright-cluster=2e6d58b5-1d40-4177-a816-e13d36368929","fingerprint":"JJAD3NzM_EU=","id":"2031337527918804010","instanceGroup":"projects/lab-project/zones/europe-west1-c/instanceGroups/gce-apps-c","instanceLifecyclePolicy":{"defaultActionOnFailure":"DO_NOTHING","forceUpdateOnRepair":"NO"},"instanceTemplate":"projects/lab-project/global/instanceTemplates/gce-apps-834fe467","kind":"compute#instanceGroupManager","listManagedInstancesResults":"PAGELESS","name":"gce-apps-c","selfLink":"projects/lab-project/zones/europe-west1-c/instanceGroupManagers/gce-apps-c","standbyPolicy":{"initialDelaySec":0,"mode":"MANUAL"},"status":{"allInstancesConfig":{"effective":true},"isStable":true,"stateful":{"hasStatefulConfig":true,"perInstanceConfigs":{"allEffective":true}},"versionTarget":{"isReached":true}},"targetSize":1,"targetStoppedSize":0,"targetSuspendedSize":0,"updatePolicy":{"maxSurge":{"fixed":0},"maxUnavailable":{"fixed":1},"minimalAction":"REPLACE","replacementMethod":"RECREATE","type":"OPPORTUNISTIC"},"versions":[{"instanceTemplate":"projects/lab-project/global/instanceTemplates/gce-apps-834fe467"}],"zone":"europe-west1-c"}},"id":"projects/lab-project/zones/europe-west1-c/instanceGroupManagers/gce-apps-c","borrowed":false}],"servers":{"gce-apps-1":{"name":"gce-apps-1","id":"1254214124194150729","providerId":"gce://lab-project/europe-west1-c/gce-apps-1","power":"running","machineType":"e2-medium","location":"europe-west1-c","publicAddress":"10.213.0.129","privateAddress":"10.0.0.2","firstKey":null,"keys":"kubewright:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGF/boDGk4Wr07XynkCKsMTAC+9lGASCSArR9qhOamyO kubewright","uses":[["instanceGroup","projects/lab-project/zones/europe-west1-c/instanceGroupManagers/gce-apps-c"],["instanceTemplate","gce-apps-834fe467"],["instanceTemplate","gce-apps-834fe467"]],"fault":null,"unmarked":false},"gce-control-1":{"name":"gce-control-1","id":"2056759701183349183","providerId":"gce://lab-project/europe-west1-b/gce-control-1","power":"running","machineType":"e2-standard-2","location":"europe-west1-b","publicAddress":"10.213.0.130","privateAddress":"10.0.0.3","firstKey":null,"keys":"kubewright:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGF/boDGk4Wr07XynkCKsMTAC+9lGASCSArR9qhOamyO kubewright","uses":[["instanceGroup","projects/lab-project/zones/europe-west1-b/instanceGroupManagers/gce-control-b"],["instanceTemplate","gce-control-d3f5d614"],["instanceTemplate","gce-control-d3f5d614"]],"fault":null,"unmarked":false}},"apiAddress":"10.213.0.128","user":null,"leftovers":[]},"publicKey":"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGF/boDGk4Wr07XynkCKsMTAC+9lGASCSArR9qhOamyO","arrivals":{}}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:31:45.996752921Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:42.551625833Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:41.134014453Z"},{"type":"EtcdHealthy","status":"True","reason":"MembersHealthy","message":"1 of 1 members are healthy","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:41.134014453Z"},{"type":"HostsReachable","status":"True","reason":"HostsAnswer","message":"every host answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:11.803852361Z"},{"type":"CertificatesValid","status":"True","reason":"Valid","message":"the first to expire is on gce-control-1, on 2027-12-31","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:41.134014453Z"}],"version":"v1.32.3","endpoint":"https://10.213.0.128:6443","pools":[{"name":"control","desired":1,"ready":1},{"name":"apps","desired":1,"ready":1}],"certificatesExpireAt":"2027-12-31T13:31:24Z"}	t	[{"name":"gce-control-1","pool":"control","role":"controller","address":"10.213.0.130","nodeAddress":"10.0.0.3","hostKey":"SHA256:zpEI7tEWUHVHXwHcpesI6r8MsRueaXCJ35PCiagCVE0","version":"v1.32.3","health":"ready"},{"name":"gce-apps-1","pool":"apps","role":"worker","address":"10.213.0.129","nodeAddress":"10.0.0.2","hostKey":"SHA256:4E9hd1kHFuC9SL13KpN/rubnVT2OdpNDaGx0Nx9KFtE","version":"v1.32.3","health":"ready"}]	2026-12-31 13:31:10.751022+00	{"drift":[],"ready":true,"version":null,"certificates":null}
ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	2026-12-31 13:31:55.110667+00	{"observedAt":"2026-12-31T13:31:55.110667433Z","hosts":{},"api":{"Ok":{"stateId":"","version":"","nodes":{"apps-node-96424b":{"labels":{"kubernetes.io/arch":"amd64","kubernetes.io/hostname":"apps-node-96424b","kubernetes.io/os":"linux","node.kubernetes.io/instance-type":"b3-8","nodepool":"apps","tier":"web","topology.kubernetes.io/region":"GRA11"},"annotations":{},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3","address":"10.200.0.11","podRange":null},"apps-node-b424bf":{"labels":{"kubernetes.io/arch":"amd64","kubernetes.io/hostname":"apps-node-b424bf","kubernetes.io/os":"linux","node.kubernetes.io/instance-type":"b3-8","nodepool":"apps","tier":"web","topology.kubernetes.io/region":"GRA11"},"annotations":{},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"ready","message":"","version":"v1.32.3","address":"10.200.0.10","podRange":null}},"adjustments":[],"objects":{}}},"managed":{"Ok":{"cluster":{"id":"d7c2afec-6082-4bec-b1a0-8e75f8d1a4b8","state":"ready","minor":32,"endpoint":"https://127.0.0.1:43645","fixed":{"region":"GRA11"},"updatePolicy":"NEVER_UPDATE","isProtected":false},"isNameTaken":false,"twins":[],"pools":{"apps":{"id":"4f001c71-3ad6-44ae-b410-510aea3879e0","state":"ready","fixed":{"antiAffinity":false,"flavor":"b3-8","monthlyBilled":false},"size":{"desired":2,"min":0,"max":2,"autoscale":false},"template":{"labels":{"tier":"web"},"annotations":{},"taints":[],"finalizers":[],"unschedulable":false,"readiness":"silent","message":"","version":"","address":null,"podRange":null},"minor":null}},"lagSeconds":120}},"scope":"","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:31:55.110667433Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"NodesReady","message":"every node is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:53.248055284Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:31:52.886960686Z"}],"version":"v1.32","endpoint":"https://127.0.0.1:43645","pools":[{"name":"apps","desired":2,"ready":2}]}	t	[{"name":"apps-node-96424b","pool":"apps","role":"worker","address":"10.200.0.11","nodeAddress":"10.200.0.11","version":"v1.32.3","health":"ready"},{"name":"apps-node-b424bf","pool":"apps","role":"worker","address":"10.200.0.10","nodeAddress":"10.200.0.10","version":"v1.32.3","health":"ready"}]	2026-12-31 13:31:51.398636+00	{"drift":[],"ready":true,"version":null,"certificates":null}
f7d85116-2870-43e4-aa7e-dc18b99fb5cc	2026-12-31 13:32:11.959197+00	{"observedAt":"2026-12-31T13:32:11.959197820Z","hosts":{},"api":{"Err":{"code":"apiUnavailable","reason":"the cluster has not been created yet"}},"rancher":{"Ok":{"entry":{"owner":"/apis/provisioning.cattle.io/v1/namespaces/fleet-default/clusters/planted-k3s","id":"c-m-7vntfld6","isForeign":false,"isDeleting":false,"trouble":null,"version":null,"mayUpgrade":true,"customizations":{"cluster":{"tolerations":[{"effect":"NoSchedule","key":"dedicated","value":"infra"}],"affinity":null,"resources":{"requests":{"cpu":"500m","memory":"1Gi"}}},"fleet":{"tolerations":[],"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"tier","operator":"In","values":["infra"]}]}]}}},"resources":null}},"isApplied":true},"workloads":{"Ok":{"cluster":{"tolerations":[{"effect":"NoSchedule","key":"dedicated","value":"infra"}],"affinity":{"nodeAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[{"preference":{"matchExpressions":[{"key":"node-role.kubernetes.io/controlplane","operator":"In","values":["true"]}]},"weight":100},{"preference":{"matchExpressions":[{"key":"node-role.kubernetes.io/control-plane","operator":"In","values":["true"]}]},"weight":100},{"preference":{"matchExpressions":[{"key":"cattle.io/cluster-agent","operator":"In","values":["true"]}]},"weight":1}],"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"kubernetes.io/os","operator":"NotIn","values":["windows"]}]}]}},"podAntiAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[{"podAffinityTerm":{"labelSelector":{"matchExpressions":[{"key":"app","operator":"In","values":["cattle-cluster-agent"]}]},"topologyKey":"kubernetes.io/hostname"},"weight":100}]}},"resources":{"requests":{"cpu":"500m","memory":"1Gi"}}},"fleet":{"tolerations":[{"effect":"NoSchedule","key":"cattle.io/os","value":"linux"},{"effect":"NoSchedule","key":"node.cloudprovider.kubernetes.io/uninitialized","value":"true"}],"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"tier","operator":"In","values":["infra"]}]}]}}},"resources":null}}}}},"scope":" rancher c-m-7vntfld6","configSecrets":""}	{"state":"inSync","observedAt":"2026-12-31T13:32:11.959197820Z","items":[],"unknown":[]}	inSync	{"conditions":[{"type":"Ready","status":"True","reason":"ReadyInRancher","message":"Rancher says that it is ready","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:32:09.432186722Z"},{"type":"ApiAvailable","status":"True","reason":"ApiAnswers","message":"the API answers through Rancher","observedGeneration":2,"lastTransitionTime":"2026-12-31T13:32:09.432186722Z"}],"pools":[]}	t	[]	2026-12-31 13:32:08.389775+00	{"drift":[],"ready":true,"version":null,"certificates":null}
cbfa116e-43d0-4cee-9408-790714dfabca	2026-12-31 13:32:13.342688+00	{"observedAt":"2026-12-31T13:32:13.342688881Z","hosts":{"127.0.0.1:1":{"Err":{"code":"unreachable","reason":"ssh 127.0.0.1:1: connection refused"}},"127.0.0.2:1":{"Err":{"code":"unreachable","reason":"ssh 127.0.0.2:1: connection refused"}}},"api":{"Err":{"code":"apiUnavailable","reason":"the cluster has not been created yet"}},"scope":"","configSecrets":""}	{"state":"unknown","observedAt":"2026-12-31T13:32:13.342688881Z","items":[],"unknown":[{"resource":{"kind":"host","name":"127.0.0.1:1"},"code":"unreachable","reason":"ssh 127.0.0.1:1: connection refused"},{"resource":{"kind":"host","name":"127.0.0.2:1"},"code":"unreachable","reason":"ssh 127.0.0.2:1: connection refused"}]}	unknown	{"conditions":[{"type":"Ready","status":"False","reason":"NodesNotReady","message":"not ready: 127.0.0.1:1, 127.0.0.2:1","observedGeneration":1,"lastTransitionTime":"2026-12-31T13:32:13.342688881Z"},{"type":"ApiAvailable","status":"False","reason":"NotEstablished","message":"the cluster has not been created yet","observedGeneration":1,"lastTransitionTime":"2026-12-31T13:32:13.342688881Z"},{"type":"EtcdHealthy","status":"Unknown","reason":"NoAnswer","message":"the controllers gave no quorum read, or differing ones","observedGeneration":1,"lastTransitionTime":"1970-01-01T00:00:00Z"},{"type":"HostsReachable","status":"False","reason":"HostsUnknown","message":"could not observe: 127.0.0.1:1, 127.0.0.2:1","observedGeneration":1,"lastTransitionTime":"2026-12-31T13:32:13.342688881Z"},{"type":"CertificatesValid","status":"Unknown","reason":"NoAnswer","message":"no controller's certificates were read","observedGeneration":1,"lastTransitionTime":"1970-01-01T00:00:00Z"}],"pools":[{"name":"control","desired":1,"ready":0},{"name":"apps","desired":1,"ready":0}]}	f	[{"pool":"control","role":"controller","address":"127.0.0.1:1","health":"pending"},{"pool":"apps","role":"worker","address":"127.0.0.2:1","health":"pending"}]	2026-12-31 13:32:13.290124+00	{}
\.


--
-- Data for Name: projects; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.projects (name, created_at) FROM stdin;
default	2026-12-31 13:28:44.244517+00
team	2026-12-31 13:32:13.244695+00
\.


--
-- Data for Name: replicas; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.replicas (id, host, key_ids, current_key_id, seen_at) FROM stdin;
79ee0692-4df2-41bd-990b-560960364246	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:28:45.0589+00
7897ebcd-b015-4a1a-9413-12359d8eaf11	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:31:44.721724+00
6260a008-a538-41d4-b061-bab60a68abf2	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:31:53.307914+00
d3e489c0-1d72-4e2e-b00a-2c7b087c0ecc	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:29:32.579222+00
4defd01b-fad2-40d3-ab46-2dc85c8e5036	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:32:00.369069+00
988b8bf6-0edc-4434-b492-1e43b1b37aff	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:32:10.192862+00
4ed8de37-5148-4570-a32c-af695671078c	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:32:12.435318+00
40806c70-a718-4669-89b4-14abfe25c07a	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:32:14.757956+00
0336b16f-00f6-4cbe-9c2b-c94272b9e665	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:30:03.672644+00
9ee31c75-e6c1-4b44-909b-fa632c4aecec	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:30:26.800274+00
9dc35841-9434-4d66-b8a0-3909b61bd790	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:30:49.746623+00
1ba95bf2-3366-4f80-b0fb-c158bbfd43e0	vm	{9844c389f88ba6c2}	9844c389f88ba6c2	2026-12-31 13:31:08.776176+00
\.


--
-- Data for Name: spec_revisions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.spec_revisions (cluster_uid, generation, spec, changed_by, changed_at) FROM stdin;
07063106-6f42-43a4-a411-c430d6e3fa25	1	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}],"backup":{"destination":"disk","credential":"vault"},"paused":true}	admin	2026-12-31 13:28:48.54285+00
07063106-6f42-43a4-a411-c430d6e3fa25	2	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}],"backup":{"destination":"disk","credential":"vault"}}	admin	2026-12-31 13:28:49.902786+00
1951085a-4653-4f75-b62b-e08788a93807	1	{"distribution":"k0s","version":"v1.32.3+k0s.0","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:29:43.711165+00
1951085a-4653-4f75-b62b-e08788a93807	2	{"distribution":"k0s","version":"v1.32.3+k0s.0","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:29:45.082789+00
5877e6c3-136d-4cea-bfda-6d8d5b8382ac	1	{"distribution":"k3s","version":"v1.32.3+k3s1","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:30:08.856899+00
5877e6c3-136d-4cea-bfda-6d8d5b8382ac	2	{"distribution":"k3s","version":"v1.32.3+k3s1","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:30:10.186863+00
9347cc5b-e630-40c6-9258-4af9da334cf0	1	{"distribution":"rke2","version":"v1.32.3+rke2r1","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:30:31.870902+00
9347cc5b-e630-40c6-9258-4af9da334cf0	2	{"distribution":"rke2","version":"v1.32.3+rke2r1","ssh":{"user":"ops","credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"10.213.0.11"}]},{"name":"apps","role":"worker","hosts":[{"address":"10.213.0.12"}],"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:30:33.317668+00
23a7dcf0-b758-47b0-a3d0-0818da572125	1	{"distribution":"k3s","version":"v1.32.3+k3s1","ssh":{"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"hetzner":{"credential":"hetzner","location":"fsn1"},"pools":[{"name":"control","role":"controller","hosts":[],"hetzner":{"count":1,"type":"cx23"}},{"name":"apps","role":"worker","hosts":[],"hetzner":{"count":1,"type":"cx33","replaceDead":{"after":"10m"}},"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:30:52.822146+00
23a7dcf0-b758-47b0-a3d0-0818da572125	2	{"distribution":"k3s","version":"v1.32.3+k3s1","ssh":{"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080/stand-ins"},"hetzner":{"credential":"hetzner","location":"fsn1"},"pools":[{"name":"control","role":"controller","hosts":[],"hetzner":{"count":1,"type":"cx23"}},{"name":"apps","role":"worker","hosts":[],"hetzner":{"count":1,"type":"cx33","replaceDead":{"after":"10m"}},"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:30:53.956133+00
2e6d58b5-1d40-4177-a816-e13d36368929	1	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"gce":{"credential":"gce","project":"lab-project","region":"europe-west1"},"pools":[{"name":"control","role":"controller","hosts":[],"gce":{"count":1,"type":"e2-standard-2","zone":"europe-west1-b"}},{"name":"apps","role":"worker","hosts":[],"gce":{"count":1,"type":"e2-medium","zone":"europe-west1-c"},"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:31:10.751022+00
2e6d58b5-1d40-4177-a816-e13d36368929	2	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"gce":{"credential":"gce","project":"lab-project","region":"europe-west1"},"pools":[{"name":"control","role":"controller","hosts":[],"gce":{"count":1,"type":"e2-standard-2","zone":"europe-west1-b"}},{"name":"apps","role":"worker","hosts":[],"gce":{"count":1,"type":"e2-medium","zone":"europe-west1-c"},"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:31:11.882963+00
ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	1	{"distribution":"ovh","version":"v1.32","ovh":{"credential":"ovh","project":"lab-project","region":"GRA11"},"pools":[{"name":"apps","role":"worker","hosts":[],"ovh":{"flavor":"b3-8","desired":2},"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:31:51.398636+00
ec2db1b1-b7f2-415e-8c8a-05dd9844cdc7	2	{"distribution":"ovh","version":"v1.32","ovh":{"credential":"ovh","project":"lab-project","region":"GRA11"},"pools":[{"name":"apps","role":"worker","hosts":[],"ovh":{"flavor":"b3-8","desired":2},"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:31:52.521553+00
9ae53e74-10b6-4674-ab3a-48c045a1357f	1	{"distribution":"eks","version":"v1.32","eks":{"credential":"eks","region":"eu-west-1","roleArn":"arn:aws:iam::123456789012:role/cluster","nodeRoleArn":"arn:aws:iam::123456789012:role/node","subnets":["subnet-0aaaaaaaaaaaaaaaa","subnet-0bbbbbbbbbbbbbbbb"]},"pools":[{"name":"apps","role":"worker","hosts":[],"eks":{"instanceTypes":["t3.medium"],"desired":2},"template":{"labels":{"tier":"web"}}}],"paused":true}	admin	2026-12-31 13:31:58.473639+00
9ae53e74-10b6-4674-ab3a-48c045a1357f	2	{"distribution":"eks","version":"v1.32","eks":{"credential":"eks","region":"eu-west-1","roleArn":"arn:aws:iam::123456789012:role/cluster","nodeRoleArn":"arn:aws:iam::123456789012:role/node","subnets":["subnet-0aaaaaaaaaaaaaaaa","subnet-0bbbbbbbbbbbbbbbb"]},"pools":[{"name":"apps","role":"worker","hosts":[],"eks":{"instanceTypes":["t3.medium"],"desired":2},"template":{"labels":{"tier":"web"}}}]}	admin	2026-12-31 13:31:59.583388+00
f7d85116-2870-43e4-aa7e-dc18b99fb5cc	1	{"distribution":"attached","rancher":{"credential":"rancher","clusterId":"c-m-7vntfld6","clusterAgent":{"appendTolerations":[{"key":"dedicated","value":"infra","effect":"NoSchedule"}],"overrideResourceRequirements":{"requests":{"cpu":"0.5","memory":"1024Mi"}}},"fleetAgent":{"overrideAffinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"tier","operator":"In","values":["infra"]}]}]}}}}},"pools":[],"paused":true}	admin	2026-12-31 13:32:08.389775+00
f7d85116-2870-43e4-aa7e-dc18b99fb5cc	2	{"distribution":"attached","rancher":{"credential":"rancher","clusterId":"c-m-7vntfld6","clusterAgent":{"appendTolerations":[{"key":"dedicated","value":"infra","effect":"NoSchedule"}],"overrideResourceRequirements":{"requests":{"cpu":"0.5","memory":"1024Mi"}}},"fleetAgent":{"overrideAffinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"tier","operator":"In","values":["infra"]}]}]}}}}},"pools":[]}	admin	2026-12-31 13:32:09.556476+00
cbfa116e-43d0-4cee-9408-790714dfabca	1	{"distribution":"kubeadm","version":"v1.32.3","ssh":{"user":"ops","port":1,"credential":"lab"},"artifacts":{"mirror":"http://10.213.0.1:8080"},"pools":[{"name":"control","role":"controller","hosts":[{"address":"127.0.0.1"}]},{"name":"apps","role":"worker","hosts":[{"address":"127.0.0.2"}],"template":{"labels":{"tier":"web"}}}],"timeouts":{"create":"7d"}}	admin	2026-12-31 13:32:13.290124+00
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tokens (id, project, name, role, hash, created_by, created_at, expires_at, revoked_at) FROM stdin;
01a2cc4d-144a-7773-9649-f9ede15c2ac9	default	portal	viewer	\\x5270d31db90dc09e9201a8c16b0d7a1f5ae39bf40d0e4f370b70b377a98e855b	admin	2026-12-31 13:32:13.257998+00	2036-12-28 13:32:13.257998+00	\N
01a2cc4d-1457-77a2-bbd3-3094c86c2750	team	lost	admin	\\x2d54ebe1934a995bfc312164e6c46bd5a2c3c857001998744f08824c65b486b9	admin	2026-12-31 13:32:13.271113+00	2027-03-31 13:32:13.271113+00	2026-12-31 13:32:13.276701+00
\.


--
-- Data for Name: trigger_receipts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.trigger_receipts (digest, expires_at) FROM stdin;
\.


--
-- Data for Name: triggers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.triggers (id, project, name, settings, key_id, ciphertext, updated_at) FROM stdin;
1c1370d0-0256-4b17-9528-7e4887f2cc68	default	standard	{"cluster":"waiting","action":"reconcile","signature":"standardWebhooks","allowRemoval":false}	9844c389f88ba6c2	\\xb5041d881a8232a1eaa825e6585b76ddc4640cf5301de4351caa9ed1153d6f14cb65469617c1a5ca195f056062e78be318de702c7abebf450b4f708eb3528773f0c36343519544fee2acc8a3b4dd95fddad228d7c6aff7d86202cb6c	2026-12-31 13:32:14.324927+00
e157c924-33fb-4bff-ade6-e60be902f8dd	default	github	{"cluster":"waiting","action":"reconcile","signature":"github","allowRemoval":false}	9844c389f88ba6c2	\\xaf3064777d8d2bcdd8b167b7e69b94f734578a4a613519f54eac2c03296f39bfe1fc0624754db759b658065babd91633afb97d76f1bc1e33f41672824bb3f58bfe6863b33aab39305c0108650b75e813b53fd33733729630d4c40af6	2026-12-31 13:32:14.337253+00
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhooks (id, project, name, filter, disabled, key_id, ciphertext, lease, leased_until, created_at, updated_at) FROM stdin;
837984f5-8953-4a89-b1d2-dd542e2ab3c9	default	portal	{"types": ["job.*"], "clusters": [], "selector": {"keys": [], "labels": {}}}	f	9844c389f88ba6c2	\\x8f9b904b3b3f78c2684063b0e07f06a661e5dc0dc5dd74863ea9835f423348b981f206d4da7020c88d1ace1a084d7408ad8aa8a7aaaac1a2ee546acef000958c395702c3e530301f6f72c005893ba0991192516f43878d9865b792c8b4398059b7eb25bef4ce4e2b5482ebc73d7047b099e5a282c877da61bac72a236e4473ae1d178c77b9b011ad3f266637903bdeec02479386e5c8172e10ae4e	\N	2026-12-31 13:32:14.236312+00	2026-12-31 13:32:13.26348+00	2026-12-31 13:32:13.26348+00
\.


--
-- Name: job_queues_id_seq; Type: SEQUENCE SET; Schema: graphile_worker; Owner: -
--

SELECT pg_catalog.setval('graphile_worker.job_queues_id_seq', 1, false);


--
-- Name: jobs_id_seq1; Type: SEQUENCE SET; Schema: graphile_worker; Owner: -
--

SELECT pg_catalog.setval('graphile_worker.jobs_id_seq1', 32, true);


--
-- Name: tasks_id_seq; Type: SEQUENCE SET; Schema: graphile_worker; Owner: -
--

SELECT pg_catalog.setval('graphile_worker.tasks_id_seq', 1, true);


--
-- Name: audit_entries_position_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_entries_position_seq', 50, true);


--
-- Name: events_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_id_seq', 116, true);


--
-- Name: jobs_position_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.jobs_position_seq', 30, true);


--
-- Name: _private_job_retirements _private_job_retirements_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_retirements
    ADD CONSTRAINT _private_job_retirements_pkey PRIMARY KEY (id);


--
-- Name: _private_workers _private_workers_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_workers
    ADD CONSTRAINT _private_workers_pkey PRIMARY KEY (id);


--
-- Name: _private_job_queues job_queues_pkey1; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_queues
    ADD CONSTRAINT job_queues_pkey1 PRIMARY KEY (id);


--
-- Name: _private_job_queues job_queues_queue_name_key; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_queues
    ADD CONSTRAINT job_queues_queue_name_key UNIQUE (queue_name);


--
-- Name: _private_jobs jobs_key_key1; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_jobs
    ADD CONSTRAINT jobs_key_key1 UNIQUE (key);


--
-- Name: _private_jobs jobs_pkey1; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_jobs
    ADD CONSTRAINT jobs_pkey1 PRIMARY KEY (id);


--
-- Name: _private_known_crontabs known_crontabs_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_known_crontabs
    ADD CONSTRAINT known_crontabs_pkey PRIMARY KEY (identifier);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);


--
-- Name: _private_tasks tasks_identifier_key; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_tasks
    ADD CONSTRAINT tasks_identifier_key UNIQUE (identifier);


--
-- Name: _private_tasks tasks_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: admin_tokens admin_tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.admin_tokens
    ADD CONSTRAINT admin_tokens_pkey PRIMARY KEY (origin);


--
-- Name: audit_entries audit_entries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY ("position");


--
-- Name: channel_upgrades channel_upgrades_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channel_upgrades
    ADD CONSTRAINT channel_upgrades_pkey PRIMARY KEY (cluster_uid);


--
-- Name: clusters clusters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (uid);


--
-- Name: clusters clusters_project_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_project_name_key UNIQUE (project, name);


--
-- Name: credential_uses credential_uses_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credential_uses
    ADD CONSTRAINT credential_uses_pkey PRIMARY KEY (cluster_uid, credential);


--
-- Name: credentials credentials_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (project, name);


--
-- Name: deliveries deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);


--
-- Name: deliveries deliveries_webhook_id_event_position_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_webhook_id_event_position_key UNIQUE (webhook_id, event_position);


--
-- Name: encryption_keys encryption_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.encryption_keys
    ADD CONSTRAINT encryption_keys_pkey PRIMARY KEY (id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);


--
-- Name: events events_position_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_position_key UNIQUE ("position");


--
-- Name: idempotency_keys idempotency_keys_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_id_key UNIQUE (id);


--
-- Name: idempotency_keys idempotency_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (key);


--
-- Name: job_steps job_steps_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job_steps
    ADD CONSTRAINT job_steps_pkey PRIMARY KEY (job_id, "position");


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: kubeconfigs kubeconfigs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.kubeconfigs
    ADD CONSTRAINT kubeconfigs_pkey PRIMARY KEY (id);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (cluster_uid);


--
-- Name: observations observations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.observations
    ADD CONSTRAINT observations_pkey PRIMARY KEY (cluster_uid);


--
-- Name: projects projects_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (name);


--
-- Name: replicas replicas_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.replicas
    ADD CONSTRAINT replicas_pkey PRIMARY KEY (id);


--
-- Name: spec_revisions spec_revisions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.spec_revisions
    ADD CONSTRAINT spec_revisions_pkey PRIMARY KEY (cluster_uid, generation);


--
-- Name: tokens tokens_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);


--
-- Name: trigger_receipts trigger_receipts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.trigger_receipts
    ADD CONSTRAINT trigger_receipts_pkey PRIMARY KEY (digest);


--
-- Name: triggers triggers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.triggers
    ADD CONSTRAINT triggers_pkey PRIMARY KEY (id);


--
-- Name: triggers triggers_project_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.triggers
    ADD CONSTRAINT triggers_project_name_key UNIQUE (project, name);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);


--
-- Name: webhooks webhooks_project_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_project_name_key UNIQUE (project, name);


--
-- Name: _private_workers_last_heartbeat_at_idx; Type: INDEX; Schema: graphile_worker; Owner: -
--

CREATE INDEX _private_workers_last_heartbeat_at_idx ON graphile_worker._private_workers USING btree (last_heartbeat_at);


--
-- Name: jobs_main_index; Type: INDEX; Schema: graphile_worker; Owner: -
--

CREATE INDEX jobs_main_index ON graphile_worker._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id, job_queue_id) WHERE (is_available = true);


--
-- Name: jobs_no_queue_index; Type: INDEX; Schema: graphile_worker; Owner: -
--

CREATE INDEX jobs_no_queue_index ON graphile_worker._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id) WHERE ((is_available = true) AND (job_queue_id IS NULL));


--
-- Name: admin_tokens_hash_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX admin_tokens_hash_idx ON public.admin_tokens USING btree (hash);


--
-- Name: audit_entries_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_entries_created_at_idx ON public.audit_entries USING btree (created_at);


--
-- Name: audit_entries_project_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_entries_project_position_idx ON public.audit_entries USING btree (project, "position");


--
-- Name: clusters_labels_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_labels_idx ON public.clusters USING gin (labels);


--
-- Name: clusters_wake_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_wake_at_idx ON public.clusters USING btree (wake_at) WHERE (wake_at IS NOT NULL);


--
-- Name: credential_uses_project_credential_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX credential_uses_project_credential_idx ON public.credential_uses USING btree (project, credential);


--
-- Name: deliveries_event_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_event_position_idx ON public.deliveries USING btree (event_position);


--
-- Name: deliveries_webhook_id_due_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_webhook_id_due_at_idx ON public.deliveries USING btree (webhook_id, due_at) WHERE (due_at IS NOT NULL);


--
-- Name: events_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_created_at_idx ON public.events USING btree (created_at);


--
-- Name: events_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_id_idx ON public.events USING btree (id) WHERE ("position" IS NULL);


--
-- Name: events_job_id_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_job_id_position_idx ON public.events USING btree (job_id, "position") WHERE (job_id IS NOT NULL);


--
-- Name: events_project_cluster_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_project_cluster_position_idx ON public.events USING btree (project, cluster, "position");


--
-- Name: events_project_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_project_position_idx ON public.events USING btree (project, "position");


--
-- Name: idempotency_keys_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX idempotency_keys_created_at_idx ON public.idempotency_keys USING btree (created_at);


--
-- Name: job_steps_finished_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX job_steps_finished_at_idx ON public.job_steps USING btree (finished_at) WHERE (output <> ''::text);


--
-- Name: jobs_cluster_uid_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_cluster_uid_idx ON public.jobs USING btree (cluster_uid) WHERE (finished_at IS NULL);


--
-- Name: jobs_cluster_uid_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_cluster_uid_position_idx ON public.jobs USING btree (cluster_uid, "position");


--
-- Name: jobs_finished_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_finished_at_idx ON public.jobs USING btree (finished_at);


--
-- Name: jobs_project_cluster_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_project_cluster_position_idx ON public.jobs USING btree (project, cluster, "position");


--
-- Name: jobs_project_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_project_position_idx ON public.jobs USING btree (project, "position");


--
-- Name: kubeconfigs_cluster_uid_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX kubeconfigs_cluster_uid_id_idx ON public.kubeconfigs USING btree (cluster_uid, id);


--
-- Name: kubeconfigs_owner_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX kubeconfigs_owner_idx ON public.kubeconfigs USING btree (owner);


--
-- Name: kubeconfigs_sync_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX kubeconfigs_sync_at_idx ON public.kubeconfigs USING btree (sync_at) WHERE (sync_at IS NOT NULL);


--
-- Name: observations_scheduled_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX observations_scheduled_at_idx ON public.observations USING btree (scheduled_at);


--
-- Name: tokens_project_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_project_id_idx ON public.tokens USING btree (project, id);


--
-- Name: trigger_receipts_expires_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX trigger_receipts_expires_at_idx ON public.trigger_receipts USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: _private_job_retirements _private_job_retirements_id_fkey; Type: FK CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_retirements
    ADD CONSTRAINT _private_job_retirements_id_fkey FOREIGN KEY (id) REFERENCES graphile_worker._private_jobs(id) ON DELETE CASCADE;


--
-- Name: channel_upgrades channel_upgrades_cluster_uid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channel_upgrades
    ADD CONSTRAINT channel_upgrades_cluster_uid_fkey FOREIGN KEY (cluster_uid) REFERENCES public.clusters(uid) ON DELETE CASCADE;


--
-- Name: clusters clusters_pki_key_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pki_key_id_fkey FOREIGN KEY (pki_key_id) REFERENCES public.encryption_keys(id);


--
-- Name: clusters clusters_project_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name);


--
-- Name: credential_uses credential_uses_cluster_uid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credential_uses
    ADD CONSTRAINT credential_uses_cluster_uid_fkey FOREIGN KEY (cluster_uid) REFERENCES public.clusters(uid) ON DELETE CASCADE;


--
-- Name: credential_uses credential_uses_project_credential_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credential_uses
    ADD CONSTRAINT credential_uses_project_credential_fkey FOREIGN KEY (project, credential) REFERENCES public.credentials(project, name);


--
-- Name: credentials credentials_key_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.encryption_keys(id);


--
-- Name: credentials credentials_project_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name);


--
-- Name: deliveries deliveries_event_position_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_event_position_fkey FOREIGN KEY (event_position) REFERENCES public.events("position") ON DELETE CASCADE;


--
-- Name: deliveries deliveries_webhook_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;


--
-- Name: idempotency_keys idempotency_keys_key_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.encryption_keys(id);


--
-- Name: job_steps job_steps_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job_steps
    ADD CONSTRAINT job_steps_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;


--
-- Name: jobs jobs_project_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name);


--
-- Name: leases leases_cluster_uid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_cluster_uid_fkey FOREIGN KEY (cluster_uid) REFERENCES public.clusters(uid) ON DELETE CASCADE;


--
-- Name: observations observations_cluster_uid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.observations
    ADD CONSTRAINT observations_cluster_uid_fkey FOREIGN KEY (cluster_uid) REFERENCES public.clusters(uid) ON DELETE CASCADE;


--
-- Name: spec_revisions spec_revisions_cluster_uid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.spec_revisions
    ADD CONSTRAINT spec_revisions_cluster_uid_fkey FOREIGN KEY (cluster_uid) REFERENCES public.clusters(uid) ON DELETE CASCADE;


--
-- Name: tokens tokens_project_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name) ON DELETE CASCADE;


--
-- Name: triggers triggers_key_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.triggers
    ADD CONSTRAINT triggers_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.encryption_keys(id);


--
-- Name: triggers triggers_project_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.triggers
    ADD CONSTRAINT triggers_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name) ON DELETE CASCADE;


--
-- Name: webhooks webhooks_key_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.encryption_keys(id);


--
-- Name: webhooks webhooks_project_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name) ON DELETE CASCADE;


--
-- Name: _private_job_queues; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_job_queues ENABLE ROW LEVEL SECURITY;

--
-- Name: _private_jobs; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_jobs ENABLE ROW LEVEL SECURITY;

--
-- Name: _private_known_crontabs; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_known_crontabs ENABLE ROW LEVEL SECURITY;

--
-- Name: _private_tasks; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_tasks ENABLE ROW LEVEL SECURITY;

--
-- PostgreSQL database dump complete
--

\unrestrict oKMjbCa5asNM3hdaShifLxomF5As53MRFCUNJLcdIc5pol1EW6Z32DFAOEhHVjd

