import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { current, openDraft } from "./document.ts";
import { IconButton } from "./IconButton.tsx";
import { MenuItem } from "./Menu.tsx";
import { notify } from "./notice.ts";
import type { Draft } from "./storage/drafts.ts";
import { deleteDraft, listDrafts, openedWith } from "./storage/library.ts";
import { isOpenElsewhere } from "./storage/tabs.ts";

type Row = { draft: Draft; isElsewhere: boolean };

async function rows(): Promise<Row[]> {
  const { writer } = current.peek();
  const row = async (draft: Draft): Promise<Row> => ({ draft, isElsewhere: await isOpenElsewhere(draft.id, writer) });
  return Promise.all((await listDrafts()).map(row));
}

export function Drafts(): JSX.Element | null {
  const shown = useSignal<Row[] | undefined>(undefined);
  const refresh = async (): Promise<void> => {
    shown.value = await rows();
  };
  useEffect(() => void refresh(), [current.value.status.value]);
  if (!shown.value) return null;
  if (shown.value.length === 0) return <p>What you edit is saved here, in this browser.</p>;

  const remove = async (draft: Draft): Promise<void> => {
    const run = await deleteDraft(draft);
    notify({ text: "Draft deleted.", action: { label: "Undo", run } });
    await refresh();
  };
  const line = ({ draft, isElsewhere }: Row): JSX.Element => {
    const isOpen = draft.id === current.value.id.value;
    const facts = [
      draft.name,
      new Date(draft.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
      openedWith(draft.id)?.status.value === "failed" && "not saved",
      isOpen ? "open now" : isElsewhere && "open in another tab",
    ];
    return (
      <div class="draft" key={draft.id}>
        <MenuItem
          title={titleOf(draft)}
          detail={facts.filter(Boolean).join(" · ")}
          isCode
          onClick={() => openDraft(draft.id)}
        />
        <IconButton
          label="Delete this draft"
          icon={<Trash2 />}
          disabled={isOpen || isElsewhere}
          onClick={() => remove(draft)}
        />
      </div>
    );
  };
  return <>{shown.value.map(line)}</>;
}

/** The first line that names something, or else the first that is no comment. */
function titleOf({ state }: Draft): string {
  const start = state.source.slice(0, 20_000);
  const found = /^[ \t]*(?!\/\/)(\S.{0,40}@.{0,60})/m.exec(start) ?? /^[ \t]*(?!\/\/)(\S.{0,80})/m.exec(start);
  return found?.[1] ?? (start.trim().slice(0, 80) || "(empty)");
}
