import { BookOpen, Check, FilePlus, History, LayoutGrid, Moon, Share2, Sun, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { passesOf } from "../ui/state.ts";
import { isDark, toggleTheme } from "../ui/theme.ts";
import { Drafts } from "./Drafts.tsx";
import { current, openBlank, openExample } from "./document.ts";
import { IconButton } from "./IconButton.tsx";
import { Menu, MenuItem } from "./Menu.tsx";
import { copyLink, copyMarkdown } from "./share.ts";
import { useLoaded } from "./useLoaded.ts";

export function Masthead(): JSX.Element {
  const themeLabel = isDark.value ? "Light theme" : "Dark theme";
  return (
    <header class="masthead">
      <h1 class="brand">
        <img src="icon.svg" alt="" width="28" height="28" />
        irlab <small>MLIR, rewritten as you type</small>
      </h1>
      <Saving />
      <button type="button" aria-label="New" onClick={openBlank}>
        <FilePlus />
        <span class="label">New</span>
      </button>
      <Menu label="Examples" icon={<LayoutGrid />}>
        <Gallery />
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

function Gallery(): JSX.Element {
  const groups = useLoaded(() => import("./examples.ts"))?.EXAMPLES ?? {};
  return (
    <div class="gallery">
      {Object.entries(groups).map(([heading, examples]) => (
        <section key={heading} aria-label={heading}>
          <h3>{heading}</h3>
          {examples.map((example) => (
            <MenuItem
              key={example.title}
              title={example.title}
              detail={passesOf(example.state).join(", ")}
              onClick={() => openExample(example)}
            />
          ))}
        </section>
      ))}
    </div>
  );
}

function Saving(): JSX.Element {
  const status = current.value.status.value;
  const hint =
    status === "failed" ? "The browser's storage is full or refused. Share a link, or copy your text." : undefined;
  return (
    <span
      class={`saving is-${status}`}
      data-status={status}
      role={status === "failed" ? "status" : undefined}
      title={hint}
    >
      {status === "saved" && <Check />}
      {status === "failed" && <TriangleAlert />}
      <span>{{ untouched: "", saving: "Saving…", saved: "Saved", failed: "Not saved" }[status]}</span>
    </span>
  );
}
