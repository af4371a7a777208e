CREATE TABLE "sign_in_attempts" (
	"account" text NOT NULL,
	"source" text NOT NULL,
	"count" integer NOT NULL,
	"ends_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "sign_in_attempts_account_source_pk" PRIMARY KEY("account","source")
);
--> statement-breakpoint
CREATE TABLE "policy_versions" (
	"project" text NOT NULL,
	"policy_set" text NOT NULL,
	"version" text NOT NULL,
	"position" integer NOT NULL,
	"language" text NOT NULL,
	"text" text NOT NULL,
	"rules" jsonb NOT NULL,
	CONSTRAINT "policy_versions_project_policy_set_version_pk" PRIMARY KEY("project","policy_set","version")
);
--> statement-breakpoint
CREATE TABLE "prices" (
	"project" text NOT NULL,
	"tool" text NOT NULL,
	"since" date NOT NULL,
	"currency" text NOT NULL,
	"per_call" numeric NOT NULL,
	"per_byte" numeric NOT NULL,
	CONSTRAINT "prices_project_tool_since_pk" PRIMARY KEY("project","tool","since")
);
--> statement-breakpoint
CREATE TABLE "grading_feed" (
	"chain" bigint PRIMARY KEY NOT NULL,
	"place" bigserial NOT NULL,
	"project" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "scores" (
	"chain" bigint NOT NULL,
	"value" double precision NOT NULL,
	"position" integer NOT NULL,
	"project" text NOT NULL,
	"name" text NOT NULL,
	"grader" text NOT NULL,
	CONSTRAINT "scores_pkey" PRIMARY KEY("project","position")
);
--> statement-breakpoint
CREATE TABLE "daily_costs" (
	"calls" bigint NOT NULL,
	"free" bigint NOT NULL,
	"bytes" numeric NOT NULL,
	"amount" numeric NOT NULL,
	"day" date NOT NULL,
	"key" "bytea" NOT NULL,
	"tool" text NOT NULL,
	"currency" text,
	"project" text NOT NULL,
	"agent" text NOT NULL,
	"termination" text NOT NULL,
	CONSTRAINT "daily_costs_pkey" PRIMARY KEY("project","day","key")
);
--> statement-breakpoint
CREATE TABLE "daily_rules" (
	"allowed" bigint NOT NULL,
	"denied" bigint NOT NULL,
	"day" date NOT NULL,
	"key" "bytea" NOT NULL,
	"policy_set" text NOT NULL,
	"version" text NOT NULL,
	"rule" text NOT NULL,
	"project" text NOT NULL,
	CONSTRAINT "daily_rules_pkey" PRIMARY KEY("project","day","key")
);
--> statement-breakpoint
CREATE TABLE "run_costs" (
	"chain" bigint NOT NULL,
	"calls" bigint NOT NULL,
	"free" bigint NOT NULL,
	"bytes" numeric NOT NULL,
	"amount" numeric NOT NULL,
	"day" date NOT NULL,
	"key" "bytea" NOT NULL,
	"tool" text NOT NULL,
	"currency" text,
	CONSTRAINT "run_costs_pkey" PRIMARY KEY("chain","day","key")
);
--> statement-breakpoint
CREATE TABLE "run_rules" (
	"chain" bigint NOT NULL,
	"allowed" bigint NOT NULL,
	"denied" bigint NOT NULL,
	"day" date NOT NULL,
	"key" "bytea" NOT NULL,
	"policy_set" text NOT NULL,
	"version" text NOT NULL,
	"rule" text NOT NULL,
	CONSTRAINT "run_rules_pkey" PRIMARY KEY("chain","day","key")
);
--> statement-breakpoint
CREATE TABLE "usage_runs" (
	"chain" bigint PRIMARY KEY NOT NULL,
	"counted" integer DEFAULT 0 NOT NULL,
	"due" boolean DEFAULT true NOT NULL,
	"project" text NOT NULL,
	"task" text DEFAULT '' NOT NULL,
	"agent" text DEFAULT '' NOT NULL,
	"termination" text DEFAULT 'open' NOT NULL
);
--> statement-breakpoint
ALTER TABLE "policy_versions" ADD CONSTRAINT "policy_versions_project_projects_id_fk" FOREIGN KEY ("project") REFERENCES "public"."projects"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "prices" ADD CONSTRAINT "prices_project_projects_id_fk" FOREIGN KEY ("project") REFERENCES "public"."projects"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "grading_feed_in_order" ON "grading_feed" USING btree ("project","place");--> statement-breakpoint
CREATE INDEX "scores_by_run" ON "scores" USING btree ("chain","position");--> statement-breakpoint
CREATE INDEX "scores_by_value" ON "scores" USING btree ("project","name","value");--> statement-breakpoint
CREATE INDEX "usage_runs_due" ON "usage_runs" USING btree ("chain") WHERE due;--> statement-breakpoint
CREATE INDEX "usage_runs_by_project" ON "usage_runs" USING btree ("project","chain");--> statement-breakpoint
CREATE INDEX "usage_runs_by_task" ON "usage_runs" USING btree ("project","task","chain");