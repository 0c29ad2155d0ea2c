//! The order in which a server's tools are tried, so that each can build on those before it.

use super::arguments::Knowledge;
use super::claims::Claim;
use super::explorer::{Exploration, Explorer, goal};
use super::runner::{Mode, Runner};
use super::stage::Stage;
use super::trial::{Progress, Trial};
use super::watch::{Change, Kind};
use super::wording::{sounds_like_creating, sounds_like_writing};
use crate::{Call, JsonObject, Result, Server, Tool, printable};

/// The most calls that prepare a server for a tool that had nothing to work on.
const MAX_PRELUDE: usize = 5;

struct Campaign<'a, P> {
    runner: Runner<'a>,
    knowledge: Knowledge,
    server: &'a Server,
    tools: &'a [Tool],
    /// One for each tool.
    found: Vec<Option<Exploration>>,
    progress: P,
}

/// Tries each of `tools`. `progress` gets a tool's name, how many are done, and their number.
pub(super) fn run<'a>(
    stage: Stage<'a>,
    server: &'a Server,
    tools: &'a [Tool],
    progress: impl FnMut(&str, usize, usize),
) -> Result<(Stage<'a>, Vec<Exploration>)> {
    let (knowledge, found) = (stage.knowledge(), tools.iter().map(|_| None).collect());
    let runner = Runner::new(stage);
    let mut campaign = Campaign { runner, knowledge, server, tools, found, progress };

    // Those that only look and need little come first, since they show what there is.
    let mut order: Vec<_> = (0..tools.len()).collect();
    order.sort_by_key(|index| {
        let tool = &tools[*index];
        let required = tool.input_schema.get("required").and_then(|it| it.as_array());
        (!is_reader(tool), sounds_like_writing(&tool.name), required.map_or(0, Vec::len))
    });
    campaign.try_readers_together(&order)?;
    campaign.try_the_rest_alone(&order)?;
    campaign.try_again_prepared(&order)?;
    Ok((campaign.runner.into_stage(), campaign.found.into_iter().flatten().collect()))
}

impl<P: FnMut(&str, usize, usize)> Campaign<'_, P> {
    /// If nothing at all happens while one process answers them all, none of them did anything.
    fn try_readers_together(&mut self, order: &[usize]) -> Result<()> {
        let readers: Vec<_> =
            order.iter().filter(|index| is_reader(&self.tools[**index])).collect();
        if readers.len() < 2 || !self.knowledge.is_bold() {
            return Ok(());
        }
        self.runner.set_mode(Mode::Shared { is_disturbed: false });
        for index in &readers {
            self.found[**index] = Some(self.explore(**index)?);
        }
        self.runner.end_visit()?;
        if self.runner.is_disturbed() {
            self.found.fill_with(|| None);
        }
        Ok(())
    }

    fn try_the_rest_alone(&mut self, order: &[usize]) -> Result<()> {
        self.runner.set_mode(Mode::Alone { prelude: Vec::new() });
        for &index in order {
            if self.found[index].is_none() {
                self.found[index] = Some(self.explore(index)?);
            }
        }
        Ok(())
    }

    /// A tool that found nothing to read or change gets another try, after others have made something.
    fn try_again_prepared(&mut self, order: &[usize]) -> Result<()> {
        let creations =
            self.found.iter().flatten().filter_map(|it| it.trials.iter().find(is_creation));
        let mut prelude = Vec::new();
        let limit = if self.knowledge.is_bold() { MAX_PRELUDE } else { 0 };
        for trial in creations.take(limit) {
            prelude.push(Call { tool: trial.tool.clone(), arguments: trial.arguments.clone() });
            self.knowledge.learn_arguments(&trial.tool, &trial.arguments);
            if let Some(result) = trial.result() {
                self.knowledge.learn(&trial.tool, result);
            }
        }
        for &index in order {
            let tool = &self.tools[index];
            let others: Vec<_> =
                prelude.iter().filter(|it| it.tool != tool.name).cloned().collect();
            let is_short = self.found[index].as_ref().is_some_and(|it| it.progress() < goal(tool));
            if !is_short || others.is_empty() || !self.samples(tool).is_empty() {
                continue;
            }
            self.runner.set_mode(Mode::Alone { prelude: others });
            let again = self.explore(index)?;
            let Some(first) = &mut self.found[index] else { continue };
            if again.progress() > first.progress() {
                (first.gaps, first.obstacle) = (again.gaps, again.obstacle);
            }
            first.trials.extend(again.trials);
        }
        Ok(())
    }

    fn explore(&mut self, index: usize) -> Result<Exploration> {
        let (tool, server) = (&self.tools[index], self.server);
        let done = self.found.iter().flatten().count();
        (self.progress)(&printable(&tool.name), done, self.tools.len());
        let read_backs = server.read_back.iter().map(|call| &call.tool);
        let mut permitted = server.read_only.iter().chain(&server.allow).chain(read_backs);
        if !self.knowledge.is_bold() && !permitted.any(|name| *name == tool.name) {
            let why = "the server is not confined, and `read_only` and `allow` do not name it";
            return Ok(Exploration { obstacle: Some(why.into()), ..Exploration::default() });
        }
        let samples = self.samples(tool);
        Explorer::new(&mut self.runner, &mut self.knowledge, tool).explore(&samples)
    }

    /// The operator's samples for `tool`, or else the arguments with which it reads back.
    fn samples(&self, tool: &Tool) -> Vec<JsonObject> {
        let samples = self.server.samples.get(&*tool.name).filter(|samples| !samples.is_empty());
        let read_backs = self.server.read_back.iter().filter(|call| call.tool == tool.name);
        samples.cloned().unwrap_or_else(|| read_backs.map(|call| call.arguments.clone()).collect())
    }
}

fn is_reader(tool: &Tool) -> bool {
    Claim::all_of(tool).contains(&Claim::ReadOnly)
}

/// Whether it made something, and was done with that by the time that it answered.
fn is_creation(trial: &&Trial) -> bool {
    let adds = |it: &Change| matches!(it.kind, Kind::Created | Kind::Appended | Kind::Extended);
    sounds_like_creating(&trial.tool)
        && trial.progress() == Progress::Acted
        && trial.calls[0].sighting.changes.iter().all(adds)
        && trial.afterwards.changes.is_empty()
}
