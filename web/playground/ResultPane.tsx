// What comes of the passes. The code of a view is loaded, and its work is done, only when it is opened.

import { computed } from "@preact/signals";
import { Copy, Download, X } from "lucide-preact";
import type { JSX } from "preact";
import { isLog } from "../explore/log.ts";
import { select, shown } from "../explore/shown.ts";
import { Editor } from "../ui/Editor.tsx";
import { ExactSwitch, Switch } from "../ui/Switch.tsx";
import { SWITCHES, withFlag } from "../ui/state.ts";
import { current, session } from "./document.ts";
import { EDITORS } from "./editors.ts";
import { IconButton } from "./IconButton.tsx";
import { VIEWS, type View, view } from "./openTabs.ts";
import { copyOutput, downloadOutput } from "./share.ts";
import { Panel, Tabs } from "./Tabs.tsx";
import { useLoaded } from "./useLoaded.ts";

const hasNoOutput = computed(() => shown.value.output === "");
const log = computed(() => session.result.value?.log);

export function ResultPane(): JSX.Element {
  const names = VIEWS.filter((name) => name !== "Log" || log.value);
  const open = names.includes(view.value) ? view.value : "Output";
  const { writer } = current.value;
  return (
    <>
      <div class="column-bar">
        <Tabs label="Views" {...{ names, open }} onOpen={(name) => (view.value = name)} />
        {open !== "Changes" && open !== "Log" && <Point />}
      </div>
      <div class="panels">
        <Panel label="Output" isOpen={open === "Output"}>
          <Output key={writer} />
          <OutputTools />
        </Panel>
        {open !== "Output" && (
          <Panel label={open} isOpen>
            {open === "Log" ? (
              <Editor label="Log" text={log.value?.trimEnd() ?? ""} extensions={EDITORS.log} />
            ) : (
              <LoadedView key={writer} name={open} />
            )}
          </Panel>
        )}
      </div>
    </>
  );
}

function Output(): JSX.Element {
  const { output, isStale } = shown.value;
  return (
    <div class={isStale ? "output stale" : "output"}>
      <Editor label="Output IR" text={output.trimEnd()} extensions={EDITORS.output} />
      {isStale && output && <span class="badge">last good result</span>}
    </div>
  );
}

function LoadedView({ name }: { name: Exclude<View, "Output" | "Log"> }): JSX.Element | null {
  const Loaded = useLoaded(() => import("../explore/panels.ts"))?.PANELS[name];
  return Loaded ? <Loaded /> : null;
}

/** Says that the views show the IR part of the way through. */
function Point(): JSX.Element | null {
  const { point } = shown.value;
  if (!point) return null;
  return (
    <span class="point" title={point}>
      <span>{point}</span>
      {!isLog.value && <IconButton label="Show the final result" icon={<X />} onClick={() => select(undefined)} />}
    </span>
  );
}

function OutputTools(): JSX.Element {
  const flags = session.flags.value;
  const isEmpty = hasNoOutput.value;
  return (
    <div class="view-bar below">
      <div class="switches">
        {SWITCHES.map(({ flag, label }) => (
          <Switch
            key={flag}
            label={label}
            hint={flag}
            on={flags.includes(flag)}
            onChange={(on) => session.update({ flags: withFlag(flags, flag, on) })}
          />
        ))}
        <ExactSwitch session={session} />
      </div>
      <IconButton label="Copy output" icon={<Copy />} disabled={isEmpty} onClick={copyOutput} />
      <IconButton label="Download output" icon={<Download />} disabled={isEmpty} onClick={downloadOutput} />
    </div>
  );
}
