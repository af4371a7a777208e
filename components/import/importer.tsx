"use client";

import clsx from "clsx";
import { FileUp, FolderUp, Upload } from "lucide-react";
import { type DragEvent, type ReactNode, useState } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { FileButton } from "@/components/ui/file-input";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/core/text";
import { chosenFiles, droppedFiles, isWanted, type PickedFile } from "./pick-files";
import { UploadList } from "./upload-list";
import { useUploads } from "./use-uploads";

export function Importer({ project }: { project: string }): ReactNode {
  const { uploads, add } = useUploads(project);
  const [hovering, setHovering] = useState(false);
  const [remark, setRemark] = useState<string>();

  function take(files: PickedFile[]): void {
    const wanted = files.filter(isWanted);
    const skipped = files.length - wanted.length;
    if (files.length === 0) setRemark("There were no files in that.");
    else if (skipped === 0) setRemark(undefined);
    else setRemark(`Skipped ${plural(skipped, "file")}: from a folder, only .json, .jsonl and .ndjson files are read.`);
    add(wanted);
  }

  const onFiles = (files: File[]): void => take(chosenFiles(files));

  function onDrag(event: DragEvent): void {
    event.preventDefault();
    setHovering(event.type === "dragover");
    if (event.type !== "drop") return;
    droppedFiles(event.dataTransfer).then(take, () =>
      setRemark("The browser could not read what was dropped, so none of it was imported."),
    );
  }

  const pickers = (
    <>
      <FileButton multiple onFiles={onFiles}>
        <FileUp /> Choose files
      </FileButton>
      <FileButton {...{ webkitdirectory: "" }} onFiles={onFiles}>
        <FolderUp /> Choose a folder
      </FileButton>
    </>
  );
  return (
    <>
      <section
        aria-label="Drop zone"
        onDragOver={onDrag}
        onDragLeave={onDrag}
        onDrop={onDrag}
        className={clsx(
          "rounded-lg border border-dashed",
          hovering ? "border-accent bg-accent-soft" : "border-line-strong bg-surface",
        )}
      >
        <EmptyState icon={Upload} title="Drop files or folders here" actions={pickers}>
          Importing twice adds nothing, and one bad file does not hold up the others.
        </EmptyState>
      </section>
      {remark && <Notice role="status">{remark}</Notice>}
      {uploads.length > 0 && <UploadList project={project} uploads={uploads} />}
    </>
  );
}
