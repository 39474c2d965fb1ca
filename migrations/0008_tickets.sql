-- A ticket hands a bearer token to one browser. The token is encrypted under the ticket, which is not stored.
create table tickets (
    digest bytea primary key,
    sealed_token bytea not null,
    expires_at timestamptz not null
);
