//! Tests of the public interface.

use rigor_sql_schema::Dialect::{MySql, PostgreSql, Sqlite};
use rigor_sql_schema::{Column, Dialect, Table, read};

/// `name:type`, with `0` for a whole decimal, `[]` for an array and `?` if it is nullable.
fn column(column: &Column) -> String {
    let marks =
        [(column.is_whole_decimal, "0"), (column.is_array, "[]"), (column.is_nullable, "?")];
    let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
    format!("{}:{}{marks}", column.name, column.rails_type.unwrap_or_default())
}

/// The name, the primary key and the columns, with `...` if there may be more.
fn table(table: &Table) -> String {
    let namespace = table.namespace.as_ref().map_or_else(String::new, |it| format!("{it}."));
    let kind = if table.is_view { "view " } else { "" };
    let head = format!("{kind}{namespace}{}({})", table.name, table.primary_key.join(","));
    let rest = table.columns.iter().map(column).chain((!table.is_complete).then(|| "...".into()));
    [head].into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

/// Checks the tables, also with CRLF and a byte order mark, and that no cut in the text panics.
#[track_caller]
fn check(dialect: Dialect, sql: &str, expected: &[&str]) {
    assert_eq!(Dialect::of(sql), dialect);
    for sql in [sql.to_owned(), format!("\u{feff}{}", sql.replace('\n', "\r\n"))] {
        let schema = read(&sql, dialect);
        assert_eq!(schema.tables.iter().map(table).collect::<Vec<_>>(), expected);
        assert!(schema.is_complete);
    }
    for (end, _) in sql.match_indices(' ') {
        assert!(read(&sql[..end], dialect).tables.len() <= expected.len() + 1);
    }
}

#[test]
fn postgresql() {
    check(
        PostgreSql,
        r#"\restrict 1a2B
        CREATE TYPE public.mood AS ENUM ('sad', 'a;b');
        CREATE DOMAIN public.email AS public.citext CONSTRAINT c CHECK (VALUE IS NOT NULL);
        CREATE FUNCTION public.f() RETURNS TABLE(a int) AS $_$ CREATE TABLE hidden (a int); $_$;
        CREATE UNLOGGED TABLE public.users (
            id bigint NOT NULL,
            key character varying(20) DEFAULT 'é'::character varying NOT NULL,
            "Order" numeric(10,0),
            price numeric(8,2) CHECK ((price IS NOT NULL)),
            tags character varying[] DEFAULT ARRAY['a', 'b'],
            moods public.mood[],
            mail public.email,
            seen timestamp(6) without time zone,
            born timestamp with time zone,
            place public.geometry(Point,4326),
            upper text GENERATED ALWAYS AS (upper((key)::text)) STORED,
            CONSTRAINT positive CHECK ((id > 0))
        ) PARTITION BY RANGE (id);
        ALTER TABLE ONLY public.users ADD CONSTRAINT users_pkey PRIMARY KEY (id, "Order");
        ALTER TABLE ONLY public.users ALTER COLUMN id SET DEFAULT nextval('s'::regclass);
        CREATE PUBLICATION all_of FOR TABLE public.others;
        SET search_path TO public;"#,
        &["public.users(id,Order) id:integer key:string Order:decimal0 price:decimal? \
           tags:string[]? moods:enum[]? mail:citext? seen:datetime? born:timestamptz? place:? \
           upper:text?"],
    );
}

#[test]
fn inherited_columns() {
    check(
        PostgreSql,
        "CREATE TABLE public.a (x uuid);
         CREATE TABLE audit.b (y jsonb) INHERITS (public.a);
         ALTER TABLE ONLY audit.b ALTER COLUMN x SET NOT NULL;
         CREATE TABLE c PARTITION OF public.a DEFAULT;
         CREATE TABLE d () INHERITS (lost);",
        &["public.a() x:uuid?", "audit.b() x:uuid y:jsonb?", "c() x:uuid?", "d() ..."],
    );
}

#[test]
fn views() {
    check(
        PostgreSql,
        "SET search_path TO public;
         CREATE MATERIALIZED VIEW a AS WITH t AS (SELECT 1 AS no)
           SELECT DISTINCT ON (u.id) u.id, count(*) AS total, name FROM u WITH NO DATA;
         CREATE VIEW b WITH (security_barrier='true') AS (SELECT 1 AS x) UNION (SELECT 2 AS y);
         CREATE VIEW c (z) AS SELECT * FROM a;
         CREATE VIEW d AS SELECT * FROM a;",
        &["view a() id:? total:? name:?", "view b() x:?", "view c() z:?", "view d() ..."],
    );
}

#[test]
fn mysql() {
    check(
        MySql,
        "/*!40101 SET NAMES utf8 */;
         CREATE TABLE `posts` (
           `id` bigint unsigned NOT NULL AUTO_INCREMENT,
           `key` varchar(255) CHARACTER SET utf8 DEFAULT 'it\\'s;' COMMENT 'NOT NULL',
           `draft` tinyint(1) NOT NULL DEFAULT '0',
           `size` tinyint(4) DEFAULT NULL,
           `kind` enum('a','b','c','d','e','f','g','h','i','j','k','l','m','text') NOT NULL,
           `body` mediumtext,
           `at` timestamp NULL DEFAULT NULL ON UPDATE CURRENT_TIMESTAMP,
           PRIMARY KEY (`id`,`key`(10)) USING BTREE,
           FULLTEXT KEY `words` (`body`) /*!50100 WITH PARSER `ngram` */
         ) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
         /*!50001 CREATE VIEW `recent` AS SELECT 1 AS `id`*/;
         /*!50001 CREATE ALGORITHM=UNDEFINED */
         /*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
         /*!50001 VIEW `recent` AS select `posts`.`id` AS `id` from `posts` */;",
        &[
            "posts(id,key) id:integer key:string draft:boolean size:integer? kind:string body:text? \
             at:datetime?",
            "view recent() id:?",
        ],
    );
}

#[test]
fn sqlite() {
    check(
        Sqlite,
        r#"CREATE TABLE IF NOT EXISTS "notes" ("id" integer PRIMARY KEY AUTOINCREMENT NOT NULL,
           "at" datetime(6) NOT NULL, "done" boolean DEFAULT 0, loose, CONSTRAINT "fk"
           FOREIGN KEY ("id") REFERENCES "others" ("id"));
           CREATE VIRTUAL TABLE search USING fts5(body, tokenize='porter');
           CREATE TABLE IF NOT EXISTS 'search_data'(id INTEGER PRIMARY KEY, block BLOB);
           INSERT INTO "schema_migrations" (version) VALUES ('1');"#,
        &[
            "notes(id) id:integer at:datetime done:boolean? loose:?",
            "search() ...",
            "search_data(id) id:integer block:binary?",
        ],
    );
}

#[test]
fn what_cannot_be_read_leaves_its_own_table_open() {
    check(
        Sqlite,
        "CREATE TABLE a (x int,\n<<<<<<< HEAD\n y int); CREATE TABLE b (x int; CREATE TABLE c (x int);
         CREATE TABLE d (x int); ALTER TABLE d ADD y text; ALTER TABLE d RENAME x TO z;",
        &["a() x:integer? ...", "b() ...", "c() x:integer?", "d() x:integer? y:text? ..."],
    );
    let cut = read("CREATE TABLE a (x int); CREATE TABLE b (x text DEFAULT 'open", Sqlite);
    assert_eq!((cut.is_complete, cut.tables[0].is_complete), (false, true));
}

#[test]
fn a_view_of_any_size_is_read() {
    for list in ["1 + ".repeat(100_000) + "1", "(".repeat(100_000) + "1" + &")".repeat(100_000)] {
        let schema = read(&format!("CREATE VIEW v AS SELECT {list} AS x"), PostgreSql);
        assert_eq!(table(&schema.tables[0]), "view v() x:?");
    }
}

#[test]
fn quotes_and_comments_hide_what_they_hold() {
    check(
        PostgreSql,
        r#"-- CREATE TABLE public.no (it's int);
        CREATE TABLE public.a (/* x int, */ "say ""hi""" text DEFAULT 'it''s \', é$1 text
          DEFAULT E'\', b int', c double precision, d time(6) without time zone[]);
        CREATE VIEW v AS SELECT a IS DISTINCT FROM b AS x, s.t."Y" FROM a;
        CREATE VIEW w AS SELECT a, b + c FROM a;"#,
        &[
            r#"public.a() say "hi":text? é$1:text? c:float? d:time[]?"#,
            "view v() x:? Y:?",
            "view w() ...",
        ],
    );
    check(Sqlite, "CREATE VIEW v AS SELECT a, count(*) b FROM t", &["view v() a:? b:?"]);
    check(
        MySql,
        "CREATE TABLE a (x int DEFAULT 1--1, y int) ENGINE=InnoDB",
        &["a() x:integer? y:integer?"],
    );
    check(Sqlite, "-- old\rCREATE TABLE a (x int)", &["a() x:integer?"]);
    check(Sqlite, "CREATE TABLE [a b] ([x] int) -- end", &["a b() x:integer?"]);
}
