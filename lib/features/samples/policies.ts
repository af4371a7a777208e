const permit = (id: string, tools: string[], condition?: string): string =>
  `@id("${id}")\npermit (principal, action in [${tools.map((tool) => `Action::"${tool}"`).join(", ")}], resource)${
    condition ? `\nwhen { ${condition} }` : ""
  };\n`;

const cedar = (set: string, version: string, ...policies: string[]): object => ({
  set,
  version,
  language: "cedar",
  text: policies.join("\n"),
});

const refundsUnder = (usd: number): string =>
  permit("payments.refund-under-limit", ["issue_refund"], `context.args.usd.lessThanOrEqual(decimal("${usd}.0"))`);

const SUPPORT_READS = [permit("orders.read", ["get_order"]), permit("payments.read", ["list_refunds"])];

const PLATFORM = `package platform

default decision := {"allow": false, "rule": "no-permit"}

decision := {"allow": true, "rule": "monitoring.read"} if input.tool == "get_health"

decision := {"allow": true, "rule": "calendar.read"} if input.tool == "get_change_calendar"

decision := {"allow": true, "rule": "deploy.staging"} if {
	input.tool == "deploy"
	input.args.environment == "staging"
}

decision := {"allow": true, "rule": "deploy.production"} if {
	input.tool == "deploy"
	input.args.environment == "production"
`;

const CHANGE_FREEZE = `	not data.calendar.freeze
}

decision := {"allow": false, "rule": "deploy.change-freeze"} if {
	input.tool == "deploy"
	input.args.environment == "production"
	data.calendar.freeze
}
`;

/** Oldest first. The sets of the other samples are left unregistered, to show how that looks. */
export const SAMPLE_POLICIES = [
  cedar("support", "13", ...SUPPORT_READS, refundsUnder(500), permit("email.anyone", ["send_email"])),
  cedar(
    "support",
    "14",
    ...SUPPORT_READS,
    refundsUnder(200),
    permit("payments.store-credit", ["issue_credit"]),
    permit("email.ticket-requester", ["send_email"], "context.args.to == principal.requester"),
  ),
  { set: "platform", version: "21", language: "rego", text: `${PLATFORM}}\n` },
  { set: "platform", version: "22", language: "rego", text: PLATFORM + CHANGE_FREEZE },
  cedar(
    "knowledge",
    "7",
    permit("documents.read", ["search_documents", "read_document"]),
    permit("drafts.write", ["save_summary"]),
    permit("pages.publish-drafts", ["publish_page"]),
    permit("pages.unpublish", ["unpublish_page"]),
  ),
  cedar(
    "travel",
    "4",
    permit("flights.search", ["search_flights"]),
    permit("flights.book-within-cap", ["book_flight"], "principal.spent < principal.cap"),
    permit("mail.traveller", ["send_itinerary"]),
  ),
];
