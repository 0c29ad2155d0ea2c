//! The connection on standard input and output. `lsp-server`'s own ends at the first frame that it
//! cannot read, with an error that quotes the frame.

mod decode;
mod frames;

use std::io::{self, BufRead, ErrorKind, Write};
use std::panic::resume_unwind;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded};
use lsp_server::{Connection, ErrorCode, Message};
use serde_json::Value;

use self::frames::{Frame, Frames};

/// The threads that read and write.
pub(crate) struct Streams([JoinHandle<io::Result<()>>; 2]);

pub(crate) fn connect() -> io::Result<(Connection, Streams)> {
    let ((incoming, receiver), (sender, outgoing)) = (bounded(0), bounded(0));
    let named = |name: &str| thread::Builder::new().name(name.into());
    let reader = named("reader").spawn(move || read(&incoming))?;
    let writer = named("writer").spawn(move || write(&outgoing))?;
    Ok((Connection { sender, receiver }, Streams([writer, reader])))
}

impl Streams {
    /// Waits for both, once the connection is dropped. If writing has failed, the input may never
    /// end, and is not waited for.
    pub(crate) fn join(self) -> io::Result<()> {
        self.0.into_iter().try_for_each(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

/// Ends at `exit` or the end of input. It fails if there was input, and no message in all of it.
fn read(incoming: &Sender<Message>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut is_understood = input.fill_buf()?.is_empty();
    let mut frames = Frames::new(input);
    while let Some(frame) = frames.next()? {
        let decoded = match frame {
            Frame::Body(body) => decode::message(&body),
            Frame::Broken(why) => Err(decode::refusal(&Value::Null, ErrorCode::ParseError, &why)),
        };
        match decoded {
            Ok(Some(message)) => {
                is_understood = true;
                let is_exit = matches!(&message, Message::Notification(it) if it.method == "exit");
                if incoming.send(message).is_err() || is_exit {
                    break;
                }
            }
            Ok(None) => {}
            Err(refusal) => refuse(&refusal)?,
        }
    }
    match is_understood {
        true => Ok(()),
        false => Err(io::Error::new(ErrorKind::InvalidData, "the input holds no message")),
    }
}

fn write(outgoing: &Receiver<Message>) -> io::Result<()> {
    outgoing.iter().try_for_each(|message| message.write(&mut io::stdout().lock()))
}

/// A [`Message`] cannot have the null id that such a reply may need.
fn refuse(refusal: &Value) -> io::Result<()> {
    let (body, mut output) = (refusal.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
