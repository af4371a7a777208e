import { z } from "zod";
import { digest, list, name, reasonText, title } from "@/lib/core/events/fields";

const days = (least: number): z.ZodInt => z.int("Enter a whole number of days").min(least).max(36_500);

const reviewDate = z.iso.date("Enter a date, such as 2027-06-30");

const rules = {
  recordDays: days(1),
  contentDays: z.strictObject({ arguments: days(0), observations: days(0), intent: days(0) }),
  exceptions: list(z.strictObject({ tool: name, days: days(0) })),
};

function checkRules(
  { recordDays, contentDays, exceptions }: z.output<z.ZodObject<typeof rules>>,
  issues: z.RefinementCtx,
): void {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    issues.addIssue({ code: "custom", path, message });
  const tooLong = "Content cannot be kept longer than its records";
  for (const [contentClass, days] of Object.entries(contentDays)) {
    if (days > recordDays) refuse(tooLong, "contentDays", contentClass);
  }
  for (const [index, { tool, days }] of exceptions.entries()) {
    if (days > recordDays) refuse(tooLong, "exceptions", index, "days");
    if (exceptions.findIndex((other) => other.tool === tool) < index) {
      refuse("This tool already has an exception", "exceptions", index, "tool");
    }
  }
}

/** For whatever counts content, which takes longer the more there is. */
export const countingTime = {
  seconds: z.coerce.number().min(0).max(60).default(3).describe("After this long, answer for the runs counted so far"),
};

export const rulesRequest = z.strictObject({ ...rules, ...countingTime }).superRefine(checkRules);

export const policyRequest = z
  .strictObject({
    ...rules,
    owner: title,
    rationale: reasonText,
    reviewDate,
    /** The version that the author was looking at. */
    replaces: z.int().min(0),
    confirmation: z.string().optional(),
  })
  .superRefine(checkRules);

const runScopes = { ref: name.optional(), taskId: name.optional(), subject: name.optional() };

const exactlyOne = (...fields: string[]): [(request: Record<string, unknown>) => boolean, string] => [
  (request) => fields.filter((field) => request[field] !== undefined).length === 1,
  `Name exactly one of ${fields.join(", ")}`,
];

export const holdRequest = z
  .strictObject({ ...runScopes, reason: reasonText, reviewDate })
  .refine(...exactlyOne("ref", "taskId", "subject"));

export const releaseRequest = z.strictObject({ reason: reasonText });

const erasureScopes = {
  ...runScopes,
  task: name.optional(),
  digest: digest.optional(),
  records: z.boolean().default(false),
};
const oneErasureScope = exactlyOne("ref", "taskId", "task", "subject", "digest");

export const erasurePreviewRequest = z.strictObject({ ...erasureScopes, ...countingTime }).refine(...oneErasureScope);

export const erasureRequest = z.strictObject({ ...erasureScopes, reason: reasonText }).refine(...oneErasureScope);

export const subjectExportRequest = z.strictObject({ subject: name, reason: reasonText });
