//! Each webhook's queue, which is also its log.

use super::{
    Result, Sealed, Session,
    columns::{document, variant, variant_name},
    events::event,
};
use kubewright_core::{
    api::webhook::{Delivery, DeliveryState},
    format::FORMAT,
};
use sqlx::{FromRow, Row, postgres::PgRow};
use std::time::Duration;
use uuid::Uuid;

macro_rules! select_deliveries {
    ($rest:literal) => {
        sqlx::query(concat!(
            "select d.*, e.position, e.type, e.created_at, e.project, e.cluster, e.labels, e.data ",
            "from deliveries d join events e on e.position = d.event_position where d.webhook_id = $1 ",
            $rest
        ))
    };
}

/// The right to deliver to one webhook.
#[derive(Clone, Copy)]
pub struct Turn {
    pub webhook: Uuid,
    lease: Uuid,
}

pub struct DueDelivery {
    pub delivery: Delivery,
    pub failures: i32,
    pub webhook_name: String,
    pub receiver: Sealed,
}

impl Session {
    /// Takes webhooks that have a delivery due, and that nobody else is serving. Each comes with its project.
    pub async fn take_delivery_turns(&mut self, term: Duration, limit: usize) -> Result<Vec<(Turn, String)>> {
        let sql =
            "update webhooks set lease = $1, leased_until = now() + make_interval(secs => $2) where id = any(array(
                select id from webhooks w where not disabled and leased_until <= now() and format <= $4
                and exists (select from deliveries where webhook_id = w.id and due_at <= now())
                order by leased_until limit $3 for no key update skip locked))
            returning id, project";
        let lease = Uuid::new_v4();
        let rows =
            self.all(sqlx::query(sql).bind(lease).bind(term.as_secs_f64()).bind(limit as i64).bind(FORMAT)).await?;
        rows.iter().map(|row| Ok((Turn { webhook: row.try_get("id")?, lease }, row.try_get("project")?))).collect()
    }

    /// Renews the turn for one more delivery. Gives nothing if none is due, or the turn has been lost.
    pub async fn next_delivery(&mut self, turn: Turn, term: Duration) -> Result<Option<DueDelivery>> {
        let renew = "update webhooks set leased_until = now() + make_interval(secs => $3)
            where id = $1 and lease = $2 and not disabled and format <= $4 returning name, key_id, ciphertext";
        let renew = sqlx::query(renew).bind(turn.webhook).bind(turn.lease).bind(term.as_secs_f64()).bind(FORMAT);
        let Some(webhook) = self.optional(renew).await? else { return Ok(None) };
        let next = select_deliveries!("and due_at <= now() order by due_at, event_position limit 1");
        let Some(row) = self.optional(next.bind(turn.webhook)).await? else { return Ok(None) };
        let (webhook_name, receiver) = (webhook.try_get("name")?, Sealed::from_row(&webhook)?);
        Ok(Some(DueDelivery { delivery: delivery(&row)?, failures: row.try_get("failures")?, webhook_name, receiver }))
    }

    /// Nothing is sent to the webhook for `pause`.
    pub async fn end_delivery_turn(&mut self, turn: Turn, pause: Duration) -> Result<()> {
        let sql = "update webhooks set lease = null, leased_until = now() + make_interval(secs => $3)
            where id = $1 and lease = $2";
        self.execute(sqlx::query(sql).bind(turn.webhook).bind(turn.lease).bind(pause.as_secs_f64())).await.map(drop)
    }

    /// Stores its attempts and its state. If a redelivery was asked for meanwhile, that stands.
    pub async fn record_attempt(&mut self, delivery: &Delivery, retry_in: Option<Duration>) -> Result<()> {
        let sql = "update deliveries set attempts = $2,
                state = case when due_at = $3 then $4 else state end,
                failures = case when due_at = $3 then failures + 1 else failures end,
                due_at = case when due_at = $3 then now() + make_interval(secs => $5) else due_at end
            where id = $1";
        let query = sqlx::query(sql).bind(delivery.id).bind(serde_json::to_string(&delivery.attempts)?);
        let query = query.bind(delivery.next_attempt_at).bind(variant_name(delivery.state));
        self.execute(query.bind(retry_in.map(|delay| delay.as_secs_f64()))).await.map(drop)
    }

    /// Newest first.
    pub async fn deliveries(
        &mut self,
        webhook: Uuid,
        state: Option<DeliveryState>,
        before: i64,
        limit: u32,
    ) -> Result<Vec<Delivery>> {
        let query = select_deliveries!(
            "and ($2::text is null or state = $2) and event_position < $3 order by event_position desc limit $4"
        );
        let query = query.bind(webhook).bind(state.map(variant_name)).bind(before).bind(i64::from(limit));
        self.all_planned_anew(query).await?.iter().map(delivery).collect()
    }

    pub async fn redeliver(&mut self, webhook: Uuid, id: Uuid) -> Result<Option<Delivery>> {
        let sql = "update deliveries set state = 'pending', due_at = now(), queued_at = now(), failures = 0
            where webhook_id = $1 and id = $2";
        self.execute(sqlx::query(sql).bind(webhook).bind(id)).await?;
        let query = select_deliveries!("and d.id = $2").bind(webhook).bind(id);
        self.optional(query).await?.as_ref().map(delivery).transpose()
    }
}

fn delivery(row: &PgRow) -> Result<Delivery> {
    Ok(Delivery {
        id: row.try_get("id")?,
        state: variant(row, "state")?,
        event: event(row)?,
        attempts: document(row, "attempts")?,
        next_attempt_at: row.try_get("due_at")?,
    })
}
