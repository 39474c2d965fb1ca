import { api } from "../../api/client";
import { usePage } from "../../api/queries";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Badge } from "../../components/Badge";
import { ChoiceFilter, useFilter } from "../../components/filters";
import { Output } from "../../components/output";
import { Page } from "../../components/Page";
import { usePlace } from "../../components/place";
import { PagedTable } from "../../components/Table";
import { Time } from "../../components/time";

export function Deliveries() {
  return (
    <Page title={`Deliveries to ${usePlace().name}`} needs="admin">
      <search className="filters">
        <ChoiceFilter name="state" label="State" options={["pending", "succeeded", "failed"]} />
      </search>
      <DeliveryList />
    </Page>
  );
}

function DeliveryList() {
  const { project, name } = usePlace();
  const state = useFilter("state")[0] as Api["DeliveryState"] | undefined;
  const deliveries = usePage(["deliveries", project, name, state], (page) =>
    api.GET("/v1/projects/{project}/webhooks/{name}/deliveries", {
      params: { path: { project, name }, query: { ...page, state } },
    }),
  );
  const attempt = ({ time, status, error, durationMs }: Api["DeliveryAttempt"]) => (
    <div key={time}>
      <Time of={time} />: {error ?? `answered ${status}`}, in {durationMs} ms
    </div>
  );
  const redeliver = ({ id, event }: Api["Delivery"]) => (
    <ActionButton
      label="Deliver again"
      className="small"
      title={`Deliver event ${event.id} again?`}
      run={() =>
        api.POST("/v1/projects/{project}/webhooks/{name}/deliveries/{id}/redeliver", {
          params: { path: { project, name, id } },
        })
      }
    >
      <Output>{JSON.stringify(event, null, 2)}</Output>
    </ActionButton>
  );
  return (
    <PagedTable
      label="Deliveries"
      query={deliveries}
      idOf={(it) => it.id}
      empty="There are no deliveries."
      columns={[
        {
          title: "Event",
          cell: ({ event }) => (
            <>
              {event.type} {event.cluster}
              <small>{event.data.message}</small>
            </>
          ),
        },
        { title: "State", cell: (it) => <Badge of={it.state} /> },
        {
          title: "Attempts",
          cell: (it) => (
            <>
              {it.attempts.map(attempt)}
              {it.nextAttemptAt && (
                <small>
                  Next: <Time of={it.nextAttemptAt} />
                </small>
              )}
            </>
          ),
        },
        { title: "Actions", cell: redeliver },
      ]}
    />
  );
}
