import type { UseQueryResult } from "@tanstack/react-query";
import { getCoreRowModel, getSortedRowModel, useReactTable } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import type { Listing } from "../api/queries";
import { Empty, Loaded } from "./states";

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** Only for a list that is there whole. */
  sortBy?: (row: T) => string | number;
}

interface Props<T> {
  label: string;
  columns: Column<T>[];
  idOf: (row: T) => string;
  empty: ReactNode;
}

export function Table<T>({ label, rows, columns, idOf, empty }: Props<T> & { rows: T[] }) {
  const table = useReactTable({
    data: rows,
    columns: columns.map(({ title, sortBy }) => ({ id: title, accessorFn: sortBy, sortingFn: "alphanumeric" })),
    getRowId: idOf,
    getCoreRowModel: getCoreRowModel(),
    getSortedRowModel: getSortedRowModel(),
    autoResetAll: false,
  });
  if (!rows.length) return <Empty>{empty}</Empty>;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {table.getAllColumns().map((column) => (
            <th
              key={column.id}
              scope="col"
              aria-sort={column.getIsSorted() ? `${column.getIsSorted() as "asc"}ending` : undefined}
            >
              {column.getCanSort() ? (
                <button type="button" onClick={column.getToggleSortingHandler()}>
                  {column.id}
                </button>
              ) : (
                column.id
              )}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id}>
            {columns.map(({ title, cell }) => (
              <td key={title} data-title={title}>
                {cell(row.original)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** For a query from `usePage`. */
export function PagedTable<T>({ query, ...props }: Props<T> & { query: UseQueryResult<Listing<T>> }) {
  const [parameters, setParameters] = useSearchParams();
  const turnTo = (cursor?: string | null) => {
    const next = new URLSearchParams(parameters);
    if (cursor) next.set("cursor", cursor);
    else next.delete("cursor");
    setParameters(next);
    scrollTo(0, 0);
  };
  const [isFirst, next] = [!parameters.has("cursor"), query.data?.nextCursor];
  return (
    <>
      <Loaded query={query}>{({ items }) => <Table rows={items} {...props} />}</Loaded>
      {(next || !isFirst) && (
        <div className="actions">
          <button type="button" disabled={isFirst} onClick={() => turnTo()}>
            First page
          </button>
          <button type="button" disabled={!next} onClick={() => turnTo(next)}>
            Next page
          </button>
        </div>
      )}
    </>
  );
}
