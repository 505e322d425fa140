import type { ReactNode } from 'react';
import './table.css';

interface TableProps {
  columns: string[];
  /** A row's first cell is its header. */
  rows: { key: string | number; cells: ReactNode[] }[];
}

/** On a narrow screen each row becomes a block, with the columns' names beside its cells. */
export function Table({ columns, rows }: TableProps) {
  return (
    <table className="stacking">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, cells: [header, ...cells] }) => (
          <tr key={key}>
            <th scope="row" className="text">
              {header}
            </th>
            {cells.map((cell, i) => (
              <td key={i} data-column={columns[i + 1]}>
                <div className="text">{cell}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
