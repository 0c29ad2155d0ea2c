//! Keeps a tool's reply within what an MCP client takes, where the call cannot be repeated for a
//! further page.

use rigor_core::{Context, Exit, Report, Text};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::paging::{LIST_BYTES, clip_to, fitting, size};

/// No text is cut to less than this, so that an id stays whole.
const LEAST_SHARE: usize = 500;

/// This is delivered only once, and has a limit of its own.
const KEPT_WHOLE: &str = "inbox";

/// How many cuts are named.
const CUTS_NAMED: usize = 8;

/// A result whose longest lists and texts are cut, if a tool's reply would be over 40 KB.
#[derive(JsonSchema)]
#[schemars(description = "", rename = "{T}")]
pub(crate) struct Fitted<T> {
    #[schemars(flatten)]
    whole: T,
    /// What was cut to fit the reply in 40 KB, and how to get it.
    #[schemars(rename = "omitted", with = "Option<String>")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    shortened: Option<Value>,
}

impl<T: Serialize> Fitted<T> {
    pub(crate) fn new(whole: T, for_the_rest: &str, cx: &Context) -> Self {
        let is_long = cx.is_tool() && size(&whole) > LIST_BYTES;
        Self { shortened: is_long.then(|| shortened(&json!(whole), for_the_rest)), whole }
    }

    pub(crate) fn in_full(whole: T) -> Self {
        Self { whole, shortened: None }
    }
}

impl<T: Serialize> Serialize for Fitted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.shortened {
            Some(shortened) => shortened.serialize(serializer),
            None => self.whole.serialize(serializer),
        }
    }
}

impl<T: Report> Report for Fitted<T> {
    fn render(&self, out: &mut Text) {
        self.whole.render(out);
    }

    fn exit(&self) -> Exit {
        self.whole.exit()
    }
}

/// Each list and text gets the same share, which shrinks until all fits.
fn shortened(whole: &Value, for_the_rest: &str) -> Value {
    let mut share = LIST_BYTES;
    loop {
        let (mut value, mut cuts) = (whole.clone(), Vec::new());
        cut(&mut value, "", share, &mut cuts);
        if cuts.len() > CUTS_NAMED {
            let others = cuts.split_off(CUTS_NAMED).len();
            cuts.push(format!("{others} more are cut"));
        }
        value["omitted"] = format!("Shortened: {}. {for_the_rest}", cuts.join("; ")).into();
        if size(&value) <= LIST_BYTES || share <= LEAST_SHARE {
            return value;
        }
        share = share * 3 / 4;
    }
}

/// `at` is the JSON pointer to `value`.
fn cut(value: &mut Value, at: &str, share: usize, cuts: &mut Vec<String>) {
    match value {
        Value::String(text) if text.len() > share.max(LEAST_SHARE) => {
            clip_to(text, share.max(LEAST_SHARE));
            cuts.push(format!("{at} has only its start"));
        }
        Value::Object(fields) => {
            let fields = fields.iter_mut().filter(|(key, _)| *key != KEPT_WHOLE);
            fields.for_each(|(key, it)| cut(it, &format!("{at}/{key}"), share, cuts));
        }
        Value::Array(items) => {
            let (total, mut inner) = (items.len(), Vec::new());
            // One long item must not crowd out the others.
            let sizes = items.iter_mut().enumerate().map(|(index, item)| {
                let mut cuts = Vec::new();
                cut(item, &format!("{at}/{index}"), share / 8, &mut cuts);
                inner.push(cuts);
                size(item)
            });
            let kept = fitting(sizes, share).max(1);
            items.truncate(kept);
            cuts.extend((kept < total).then(|| format!("{at} lists {kept} of {total}")));
            cuts.extend(inner.into_iter().take(kept).flatten());
        }
        _ => {}
    }
}
