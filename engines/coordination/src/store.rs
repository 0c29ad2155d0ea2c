//! The SQLite file. Each call opens it, runs one transaction and closes it.
//!
//! It uses the rollback journal, because with a write-ahead log even a reader creates files.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};
use serde::de::DeserializeOwned;

use crate::{CoordinationError, Result};

/// Each makes the next version of the schema.
const UPGRADES: [&str; 3] = [
    include_str!("schema.sql"),
    include_str!("upgrade_to_2.sql"),
    include_str!("upgrade_to_3.sql"),
];
const VERSION: i64 = UPGRADES.len() as i64;
const APPLICATION_ID: i64 = i32::from_be_bytes(*b"Rigr") as i64;
const LOCK_PATIENCE: Duration = Duration::from_secs(60);
const ALL_PAGES: i32 = -1;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    /// For a call that can only fail on an empty store, and so has no reason to make one.
    Change,
    Create,
}

/// Why a transaction was rolled back.
pub(crate) enum Failure {
    Refused(CoordinationError),
    Sqlite(rusqlite::Error),
}

pub(crate) type Outcome<T> = std::result::Result<T, Failure>;

/// A column that holds JSON.
pub(crate) struct Json<T>(pub(crate) T);

pub(crate) fn transact<T>(
    file: &Path,
    access: Access,
    work: impl FnOnce(&Connection) -> Outcome<T>,
) -> Result<T> {
    let run = || {
        let mut connection = connect(file, access)?;
        let behavior = match access {
            Access::Read => TransactionBehavior::Deferred,
            // Taking the lock first lets writers queue, where upgrading it would fail.
            Access::Change | Access::Create => TransactionBehavior::Immediate,
        };
        let transaction = connection.transaction_with_behavior(behavior)?;
        match (version_of(&transaction, file)?, access) {
            (0, Access::Read | Access::Change) => {
                let blank = Connection::open_in_memory()?;
                upgrade(&blank, 0)?;
                return work(&blank);
            }
            (VERSION, _) => {}
            // A reader writes nothing, so it upgrades a copy in memory.
            (version, Access::Read) => {
                let mut copy = Connection::open_in_memory()?;
                Backup::new(&transaction, &mut copy)?.step(ALL_PAGES)?;
                upgrade(&copy, version)?;
                return work(&copy);
            }
            (version, _) => upgrade(&transaction, version)?,
        }
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    };
    run().map_err(|failure| match failure {
        Failure::Refused(error) => error,
        Failure::Sqlite(error) => match error.sqlite_error_code() {
            // `Unknown` is a statement that does not fit the tables, and no code a value that does not.
            None
            | Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) => {
                damaged(file, error)
            }
            Some(_) => unavailable(file, error),
        },
    })
}

fn connect(file: &Path, access: Access) -> Outcome<Connection> {
    // Even a reader may have to roll back what a killed writer left.
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    if let (Access::Create, Some(folder)) = (access, file.parent()) {
        fs::create_dir_all(folder).map_err(|cause| unavailable(file, cause))?;
        flags |= OpenFlags::SQLITE_OPEN_CREATE;
    } else if !file.try_exists().map_err(|cause| unavailable(file, cause))? {
        return Ok(Connection::open_in_memory()?);
    }
    let connection = Connection::open_with_flags(file, flags)?;
    connection.busy_timeout(LOCK_PATIENCE)?;
    // Deleting the journal is what commits, so that too must reach the disk.
    connection.pragma_update(None, "synchronous", "EXTRA")?;
    Ok(connection)
}

/// It is 0 for a file with nothing in it, as is left by a writer that was killed while making it.
fn version_of(connection: &Connection, file: &Path) -> Outcome<i64> {
    let [application, version, changes] = ["application_id", "user_version", "schema_version"]
        .map(|name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0)));
    match (application?, version?, changes?) {
        (APPLICATION_ID, version @ 1..=VERSION, _) => Ok(version),
        (APPLICATION_ID, version, _) if version > VERSION => {
            Err(CoordinationError::StoreNewer { path: file.to_owned(), version }.into())
        }
        // SQLite takes a file of one byte for an empty one.
        (0, 0, 0) if !fs::metadata(file).is_ok_and(|it| it.len() == 1) => Ok(0),
        _ => Err(damaged(file, "it is not one of Rigor's").into()),
    }
}

fn upgrade(connection: &Connection, from: i64) -> rusqlite::Result<()> {
    UPGRADES[from as usize..].iter().try_for_each(|step| connection.execute_batch(step))?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "user_version", VERSION)
}

fn damaged(file: &Path, cause: impl ToString) -> CoordinationError {
    CoordinationError::StoreDamaged { path: file.to_owned(), cause: cause.to_string() }
}

fn unavailable(file: &Path, cause: impl ToString) -> CoordinationError {
    CoordinationError::StoreUnavailable { path: file.to_owned(), cause: cause.to_string() }
}

impl From<CoordinationError> for Failure {
    fn from(error: CoordinationError) -> Self {
        Self::Refused(error)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
