CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON policy_versions
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();
--> statement-breakpoint
-- Runs from before costs, rule use, the graders' feed and the filter by score. The outbox no longer tells of them.
INSERT INTO usage_runs (chain, project) SELECT chain, project FROM runs;
--> statement-breakpoint
INSERT INTO grading_feed (chain, project)
  SELECT chain, project FROM runs WHERE EXISTS (SELECT FROM seals WHERE seals.chain = runs.chain) ORDER BY chain;
--> statement-breakpoint
INSERT INTO run_facets (chain, project, kind, value)
  SELECT chain, project, 'score', jsonb_object_keys(state -> 'scores') FROM runs WHERE jsonb_typeof(state -> 'scores') = 'object';
