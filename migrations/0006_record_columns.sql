-- What queries ask of a cluster's record. Postgres keeps them in step, whichever release writes it. `json` cannot give
-- out any part of a document that holds a NUL.
alter table clusters
    add column ca_digest text generated always as (replace(record, '\u0000', '\u0020')::json ->> 'caDigest') stored,
    add column kubernetes_version text
        generated always as (replace(record, '\u0000', '\u0020')::json #>> '{version,version}') stored;
create index on clusters (ca_digest);
