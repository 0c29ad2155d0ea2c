//! `workspace/executeCommand`, on a thread of its own, since a command may take a while.

use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender};
use lsp_server::{ErrorCode, Request, Response, ResponseError};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::background::Event;
use crate::commands::Commands;
use crate::panics::catch_panic;
use crate::protocol::{Answer, failure, parse, with_hint};

pub(crate) struct Job {
    pub(crate) request: Request,
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Params {
    command: String,
    arguments: Option<Vec<Value>>,
}

pub(crate) fn serve(commands: &dyn Commands, jobs: Receiver<Job>, events: &Sender<Event>) {
    for job in jobs {
        let response_result = answer(commands, &job);
        _ = events.send(Event::Ran(Response { id: job.request.id, response_result }));
    }
}

fn answer(commands: &dyn Commands, job: &Job) -> Answer {
    let Params { command, arguments } = parse(&job.request.params)?;
    let (names, mut arguments) = (commands.names(), arguments.unwrap_or_default());
    if !names.contains(&command) {
        let message = format!("there is no command `{command}`; there are {}", names.join(", "));
        return Err(failure(ErrorCode::InvalidParams, message));
    }
    if arguments.len() > 1 {
        return Err(failure(ErrorCode::InvalidParams, "pass the arguments as one object"));
    }
    let arguments = arguments.pop().unwrap_or_else(|| json!({}));
    let result = catch_panic(|| commands.run(&command, arguments, job.folder.as_deref())).flatten();
    result.map_err(|error| ResponseError {
        data: Some(error.envelope()),
        ..failure(ErrorCode::RequestFailed, with_hint(&error))
    })
}
