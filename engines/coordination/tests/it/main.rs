//! The board, through its public interface.

mod checkpoints;
mod handoffs;
mod inbox;
mod leases;
mod merging;
mod overlap;
mod scopes;
mod store;
mod succession;

use std::cell::Cell;
use std::fmt::Debug;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rigor_coordination::{
    Board, Checkpoint, CoordinationError, Offer, Recorded, Terms, Thresholds,
};
use tempfile::TempDir;

const EXCLUSIVE: Terms = Terms { exclusive: true, lease_seconds: 3600, checkpoint_seconds: 900 };

thread_local! {
    static NOW: Cell<SystemTime> = const { Cell::new(UNIX_EPOCH) };
}

fn wait(seconds: u64) {
    NOW.set(NOW.get() + Duration::from_secs(seconds));
}

fn board() -> (Board, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (board_in(folder.path()), folder)
}

fn board_in(folder: &std::path::Path) -> Board {
    Board::open(&Default::default(), Some(folder)).unwrap().with_clock(|| NOW.get())
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}

/// The example of each conflict.
fn claim(board: &Board, agent: &str, scope: &[&str]) -> Vec<String> {
    let registration = board.register(agent, &strings(scope), Terms::default()).unwrap();
    registration.conflicts.into_iter().map(|conflict| conflict.example).collect()
}

fn holders(board: &Board, path: &str) -> Vec<String> {
    board.status(&strings(&[path]), None).unwrap().paths.remove(0).holders
}

fn report(
    board: &Board,
    agent: &str,
    score: f64,
    files: &[&str],
) -> Result<Recorded, CoordinationError> {
    let (agent_id, files_changed) = (Some(agent.to_owned()), strings(files));
    let checkpoint =
        Checkpoint { agent_id, quality_score: score, files_changed, ..Default::default() };
    board.checkpoint(checkpoint, Thresholds::default())
}

fn warnings(board: &Board, agent: &str, score: f64, files: &[&str]) -> Vec<&'static str> {
    report(board, agent, score, files).unwrap().warnings.iter().map(|it| it.code).collect()
}

fn offer(from: &str, to: &str, files: &[&str]) -> Offer {
    Offer {
        from_agent_id: from.into(),
        to_agent_id: to.into(),
        task_description: "Finish it'); DROP TABLE agents; --".into(),
        files_in_scope: strings(files),
        context: Some("Línea 1\r\n\0línea 2".into()),
    }
}

#[track_caller]
fn refusal(result: Result<impl Debug, CoordinationError>) -> &'static str {
    rigor_core::Error::from(result.unwrap_err()).code()
}
