//! Which files say what the database has: schemas, SQL dumps or, failing those, migrations.

use rigor_ruby_index::{Builder, DataKind, Hierarchy, RubyFile};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use super::schema::{self, Table};
use super::{migrations, structure};

/// Where the columns of a project's models were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SchemaSource {
    /// `db/schema.rb`.
    Ruby,
    /// `db/structure.sql`.
    Sql,
    /// The migrations, which give the names of columns but not their types.
    Migrations,
}

/// What an application sets `schema_format` to.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Ruby,
    Sql,
    /// It is computed, or differs from place to place.
    Either,
}

impl SchemaSource {
    /// `None` if no table was read.
    pub fn of(hierarchy: &Hierarchy) -> Option<Self> {
        [Self::Sql, Self::Ruby, Self::Migrations]
            .into_iter()
            .find(|source| hierarchy.tag(scope(), source.tag()).is_some())
    }

    fn tag(self) -> Name {
        Name::new(&format!("{self:?}"))
    }
}

/// The scope of the tags for the sources that were read, and for the schema's version.
fn scope() -> Name {
    name!("schema")
}

/// The version of the last migration that the schema reflects; `None` with no schema.
pub(super) fn schema_version(hierarchy: &Hierarchy) -> Option<i64> {
    hierarchy.tag(scope(), name!("version"))?.as_name()?.as_str().parse().ok()
}

/// If a database has both a schema and a dump, the one that `schema_format` does not name is stale.
pub(super) fn read_tables(builder: &mut Builder<'_>) -> Vec<Table> {
    let (files, format) = (builder.files(), format(builder));
    let mut dumps: Vec<_> = (files.iter().map(|(_, file)| file))
        .filter(|file| DataKind::of(&file.path) == Some(DataKind::Structure))
        .collect();
    dumps.iter().for_each(|file| builder.watch(file));
    let mut schemas = schema::definitions(builder);
    let twin = |dump: &RubyFile| files.find(&dump.path.replace("structure.sql", "schema.rb"));
    match format {
        Format::Ruby => dumps.retain(|dump| !schemas.iter().any(|it| Some(it.0) == twin(dump))),
        Format::Sql => schemas.retain(|it| !dumps.iter().any(|dump| Some(it.0) == twin(dump))),
        Format::Either => {}
    }

    let versions = (schemas.iter().map(|it| schema::version(&it.1)))
        .chain(dumps.iter().map(|dump| structure::version(dump)));
    if let Some(version) = versions.max() {
        builder.tag(scope(), name!("version"), Type::symbol(Name::new(&version.to_string())));
    }
    let mut defined: Vec<_> = schemas.iter().flat_map(|it| schema::tables(&it.1)).collect();
    let is_stale = format != Format::Ruby && dumps.is_empty();
    defined.iter_mut().for_each(|table| table.is_complete &= !is_stale);
    let dumped: Vec<_> = dumps.iter().flat_map(|dump| structure::tables(dump)).collect();
    let migrated = match defined.is_empty() && dumped.is_empty() {
        true => migrations::read_tables(builder),
        false => Vec::new(),
    };

    let found = [
        (SchemaSource::Ruby, defined),
        (SchemaSource::Sql, dumped),
        (SchemaSource::Migrations, migrated),
    ];
    for (source, _) in found.iter().filter(|(_, tables)| !tables.is_empty()) {
        builder.tag(scope(), source.tag(), Type::TRUE);
    }
    found.into_iter().flat_map(|(_, tables)| tables).collect()
}

fn format(builder: &mut Builder<'_>) -> Format {
    let mut settings = builder.calls_of(name!("schema_format="));
    settings.retain(|&(file, _)| !builder.hierarchy().is_test(file));
    let formats = settings.iter().map(|(_, call)| {
        match call.arguments.first().and_then(|it| it.name()).map(Name::as_str) {
            Some("ruby") => Format::Ruby,
            Some("sql") => Format::Sql,
            _ => Format::Either,
        }
    });
    formats.reduce(|a, b| if a == b { a } else { Format::Either }).unwrap_or(Format::Ruby)
}
