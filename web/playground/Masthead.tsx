import { useSignal } from "@preact/signals";
import { BookOpen, History, LayoutGrid, Moon, Share2, Sun, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { passesOf } from "../ui/state.ts";
import { isDark, toggleTheme } from "../ui/theme.ts";
import { draftKey, openDraft, openExample } from "./document.ts";
import { type Draft, deleteDraft, listDrafts, saveDraft } from "./drafts.ts";
import { EXAMPLES } from "./examples.ts";
import { IconButton } from "./IconButton.tsx";
import { Menu, MenuItem } from "./Menu.tsx";
import { notify } from "./notice.ts";
import { copyLink, copyMarkdown } from "./share.ts";

export function Masthead(): JSX.Element {
  const themeLabel = isDark.value ? "Light theme" : "Dark theme";
  return (
    <header class="masthead">
      <h1 class="brand">
        <img src="icon.svg" alt="" width="28" height="28" />
        irlab <small>MLIR, rewritten as you type</small>
      </h1>
      <Menu label="Examples" icon={<LayoutGrid />}>
        {EXAMPLES.map(({ title, state }) => (
          <MenuItem key={title} title={title} detail={passesOf(state).join(", ")} onClick={() => openExample(state)} />
        ))}
      </Menu>
      <Menu label="Drafts" icon={<History />}>
        <Drafts />
      </Menu>
      <a class="button" href="docs/index.html" aria-label="Manual">
        <BookOpen />
        <span class="label">Manual</span>
      </a>
      <IconButton label={themeLabel} icon={isDark.value ? <Sun /> : <Moon />} onClick={toggleTheme} />
      <Menu label="Share" icon={<Share2 />} class="primary">
        <MenuItem title="Copy link" detail="The link holds everything. Nothing is uploaded." onClick={copyLink} />
        <MenuItem
          title="Copy as Markdown"
          detail="Input, command, output and link, for a bug report."
          onClick={copyMarkdown}
        />
      </Menu>
    </header>
  );
}

function Drafts(): JSX.Element {
  const drafts = useSignal(listDrafts());
  if (drafts.value.length === 0) return <p>What you edit is saved here, in this browser.</p>;

  const remove = ({ key, state }: Draft): void => {
    deleteDraft(key);
    drafts.value = listDrafts();
    notify({ text: "Draft deleted.", action: { label: "Undo", run: () => saveDraft(state, key) } });
  };
  const row = (draft: Draft): JSX.Element => {
    const saved = new Date(draft.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const isOpen = draft.key === draftKey.value;
    return (
      <div class="draft" key={draft.key}>
        <MenuItem
          title={titleOf(draft)}
          detail={isOpen ? `${saved}, open now` : saved}
          isCode
          onClick={() => openDraft(draft)}
        />
        <IconButton label="Delete this draft" icon={<Trash2 />} disabled={isOpen} onClick={() => remove(draft)} />
      </div>
    );
  };
  return <>{drafts.value.map(row)}</>;
}

/** The first line that is no comment. */
function titleOf({ state }: Draft): string {
  return /^[ \t]*(?!\/\/)(\S.{0,80})/m.exec(state.source)?.[1] ?? "(empty)";
}
