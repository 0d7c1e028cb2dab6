// What comes of the passes. The code of a view is loaded, and its work is done, only when it is opened.

import { computed, useSignal } from "@preact/signals";
import { Copy, Download, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { isLog } from "../explore/log.ts";
import { select, shown } from "../explore/shown.ts";
import { Editor } from "../ui/Editor.tsx";
import { ExactSwitch, Switch } from "../ui/Switch.tsx";
import { SWITCHES, withFlag } from "../ui/state.ts";
import { current, session } from "./document.ts";
import { EDITORS } from "./editors.ts";
import { IconButton } from "./IconButton.tsx";
import { notify, RELOAD } from "./notice.ts";
import { VIEWS, view } from "./openTabs.ts";
import { copyOutput, downloadOutput } from "./share.ts";
import { Panel, Tabs } from "./Tabs.tsx";

const hasNoOutput = computed(() => shown.value.output === "");

export function ResultPane(): JSX.Element {
  const panels = useSignal<typeof import("../explore/panels.ts") | undefined>(undefined);
  const log = session.result.value?.log;
  const open = view.value === "Log" && !log ? "Output" : view.value;
  const isLoaded = open !== "Output" && open !== "Log";
  useEffect(() => {
    // A new release may have taken the place of this one's files.
    const offerReload = (): void => notify({ text: "The view could not be loaded.", isError: true, action: RELOAD });
    if (isLoaded) import("../explore/panels.ts").then((loaded) => (panels.value = loaded), offerReload);
  }, [open]);

  const View = isLoaded && panels.value?.PANELS[open];
  const { writer } = current.value;
  const { output, isStale } = shown.value;
  return (
    <>
      <div class="column-bar">
        <Tabs
          label="Views"
          names={VIEWS.filter((name) => name !== "Log" || log)}
          {...{ open }}
          onOpen={(name) => (view.value = name)}
        />
        {open !== "Changes" && open !== "Log" && <Point />}
      </div>
      <div class="panels">
        <Panel label="Output" isOpen={open === "Output"}>
          <div class={isStale ? "output stale" : "output"}>
            <Editor key={writer} label="Output IR" text={output.trimEnd()} extensions={EDITORS.output} />
            {isStale && output && <span class="badge">last good result</span>}
          </div>
          <OutputTools />
        </Panel>
        {open !== "Output" && (
          <Panel label={open} isOpen>
            {View && <View key={writer} />}
            {open === "Log" && <Editor label="Log" text={log?.trimEnd() ?? ""} extensions={EDITORS.log} />}
          </Panel>
        )}
      </div>
    </>
  );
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
