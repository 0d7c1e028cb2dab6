import type { JSX } from "preact";
import type { Shown } from "../engine/protocol.ts";

/** A grid whose rows are the last dimension. A line is drawn where a new plane starts. */
export function Value({ label, ty, shape, cells, differing }: Shown): JSX.Element {
  const width = Math.max(1, shape.at(-1) ?? 1);
  const height = shape.at(-2) ?? 1;
  const rows = Array.from({ length: Math.ceil(cells.length / width) }, (_, row) => row);
  const marked = new Set(differing);
  const hidden = shape.reduce((product, size) => product * size, 1) - cells.length;
  return (
    <figure>
      <figcaption>
        {label} <code>{ty}</code>
      </figcaption>
      <table>
        <tbody>
          {rows.map((row) => (
            <tr key={row} class={row > 0 && row % height === 0 ? "plane" : undefined}>
              {cells.slice(row * width, (row + 1) * width).map((cell, at) => (
                <td key={at}>
                  {marked.has(row * width + at) ? <mark title="Differs from the input">{cell}</mark> : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {hidden > 0 && <p class="note">and {hidden} more elements</p>}
    </figure>
  );
}
