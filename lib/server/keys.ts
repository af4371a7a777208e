import { createHmac } from "node:crypto";
import { sql } from "drizzle-orm";
import { type Db, lockUntilCommit } from "@/db/database";
import { keyStatements } from "@/db/schema/log";
import type { Signer, TrustedKeys } from "@/lib/core/crypto";
import { IntentlogError } from "@/lib/core/errors";
import { type KeySet, keyIdOf, trustIn } from "@/lib/core/keys/key-set";
import { followStatements, type KeyStatement, keyStatement } from "@/lib/core/keys/statements";
import { primitives, sha256 } from "./crypto";
import { createPrivateFile } from "./data-dir";
import { type KeyFile, keyFileText, keySource, newKeyFile, parseKeyFile, readKeyText, signerOf } from "./key-file";
import type { Settings } from "./settings";

/** What the database holds about keys, oldest first. It is believed only as far as its signatures lead. */
export async function storedStatements(db: Db): Promise<KeyStatement[]> {
  const rows = await db.orm.select().from(keyStatements).orderBy(keyStatements.id);
  return rows.flatMap(({ statement }) => keyStatement.safeParse(statement).data ?? []);
}

/** Everything secret. It lives outside the database, so that the database's administrator cannot sign. */
export class Keys {
  file!: KeyFile;
  publicKeys!: KeySet;
  trusted!: TrustedKeys;
  signer!: Signer;
  /** The file's statements, and those that other servers have stored. */
  statements: KeyStatement[] = [];

  constructor(
    private readonly settings: Settings,
    private text: string,
  ) {
    this.adopt([]);
  }

  /** HMAC-SHA-256 under the store's secret, as hex. The parts keep each use apart from the others. */
  keyedHash(...parts: string[]): string {
    return createHmac("sha256", this.file.secret).update(JSON.stringify(parts)).digest("hex");
  }

  /** Picks up a rotation or a revocation, whichever process made it. */
  async refresh(db: Db): Promise<void> {
    const stored = await storedStatements(db);
    const text = readKeyText(this.settings) ?? this.text;
    const known = new Set(this.statements.map(({ signature }) => signature));
    if (text === this.text && stored.every(({ signature }) => known.has(signature))) return;
    this.text = text;
    this.adopt(stored);
  }

  /** Stores the file's statements that the database lacks, as after a crash or a restore. */
  async publish(db: Db): Promise<void> {
    await db.rows(sql`insert into key_statements (statement)
      select statement from jsonb_array_elements(${JSON.stringify(this.file.statements)}::text::jsonb) statement
      where statement not in (select statement from key_statements)`);
  }

  private adopt(stored: readonly KeyStatement[]): void {
    this.file = parseKeyFile(this.text, keySource(this.settings));
    const all = [...this.statements, ...stored, ...this.file.statements];
    this.statements = [...new Map(all.map((statement) => [statement.signature, statement])).values()];
    this.publicKeys = followStatements(this.file.publicKeys, this.statements, primitives);
    this.trusted = trustIn(this.publicKeys, primitives);
    const { keyId, sign } = signerOf(this.file.signingKey);
    const refuse = (): never => {
      const message = `The signing key ${keyId} has been revoked. Put the current key file in ${keySource(this.settings)}.`;
      throw new IntentlogError("unavailable", message);
    };
    this.signer = { keyId, sign: this.trusted.revokedFrom(keyId) === null ? sign : refuse };
  }
}

/** The keys that signed this database. Missing or foreign keys are an error, never silently replaced. */
export async function requireKeys(db: Db, settings: Settings): Promise<Keys> {
  const expected = [...new Set((await storedStatements(db)).map(({ publicKey }) => keyIdOf(publicKey, sha256)))];
  const text = readKeyText(settings);
  const keys = text === undefined ? undefined : new Keys(settings, text);
  if (keys && (expected.length === 0 || expected.some(keys.trusted.has))) return keys;
  throw new IntentlogError(
    "store_unusable",
    `This database is signed with the key ${expected.join(", ")}, but ${keySource(settings)} ${keys ? "holds another" : "is missing"}. ` +
      "Restore that file, or point INTENTLOG_DATA_DIR at the directory that has it. " +
      "If it is lost for good, see intentlog keys recover --help.",
  );
}

/** Makes keys for a new store only. */
export function loadKeys(db: Db, settings: Settings): Promise<Keys> {
  return db.transaction(async (tx) => {
    await lockUntilCommit(tx, "keys");
    const isNew =
      (await storedStatements(tx)).length === 0 && (await tx.rows(sql`select from chains limit 1`)).length === 0;
    if (isNew && !readKeyText(settings)) createPrivateFile(settings.keysFile, keyFileText(newKeyFile(new Date())));
    const keys = await requireKeys(tx, settings);
    await keys.publish(tx);
    await keys.refresh(tx);
    return keys;
  });
}
