import { z } from "zod";

// Zod tries `new Function` when a schema is made, which the content security policy refuses and reports.
// This must be imported before any schema is.
if (typeof window !== "undefined") z.config({ jitless: true });
