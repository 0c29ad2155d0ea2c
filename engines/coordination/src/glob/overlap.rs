//! The search for a path that two globs match.
//!
//! It walks both automata in step, breadth first, so the path that it finds is a shortest one.

use std::collections::HashSet;

use super::{Chars, Glob, States, Step};

/// Following all the states of an exception at once can take exponential room. Past this many
/// points they are ignored, so that a doubt counts as an overlap.
const MAX_POINTS_WITH_EXCEPTIONS: usize = 100_000;

/// A path that both match, and none of `except`.
pub(crate) fn common_path(a: &Glob, b: &Glob, except: &[Glob]) -> Option<String> {
    let search = |except, plain| Search { globs: [a, b], except, plain }.run();
    let any = search(&[], false)?;
    // Most exceptions are single files, and have nothing to do with this overlap.
    let is_allowed = |path: &String| !except.iter().any(|glob| glob.matches(path));
    Some(search(&[], true).unwrap_or(any))
        .filter(is_allowed)
        .or_else(|| search(except, true))
        .or_else(|| search(except, false))
}

struct Search<'a> {
    globs: [&'a Glob; 2],
    except: &'a [Glob],
    /// Leaves out hidden names that neither glob spells: `x.rb` is a better example than `.rb`.
    plain: bool,
}

/// Where a path leads.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Point {
    states: [usize; 2],
    /// The exceptions that may still match, by position, with their states.
    except: Vec<(usize, States)>,
    /// How many dots the last name has so far; `None` once it is a name that a file can have.
    dots: Option<u8>,
}

impl Search<'_> {
    fn run(&self) -> Option<String> {
        let [a, b] = self.globs;
        let except: Vec<_> = self.except.iter().map(|it| it.starts.clone()).enumerate().collect();
        let start = |states| (Point { states, except: except.clone(), dots: Some(0) }, None);
        // Each point has the one before it, and the character between them.
        let mut trail: Vec<(Point, Option<(usize, char)>)> =
            pairs(&a.starts, &b.starts).map(start).collect();
        let (mut seen, mut at) = (HashSet::new(), 0);
        while let Some((point, _)) = trail.get(at) {
            if self.is_goal(point) {
                let steps = std::iter::successors(trail[at].1, |&(before, _)| trail[before].1);
                let backwards: Vec<_> = steps.map(|(_, c)| c).collect();
                return Some(backwards.iter().rev().collect());
            }
            if at > MAX_POINTS_WITH_EXCEPTIONS && !self.except.is_empty() {
                return Self { except: &[], ..*self }.run();
            }
            let point = point.clone();
            for c in self.alphabet(&point) {
                let unseen = self.after(&point, c).into_iter().filter(|it| seen.insert(it.clone()));
                trail.extend(unseen.map(|next| (next, Some((at, c)))));
            }
            at += 1;
        }
        None
    }

    fn is_goal(&self, point: &Point) -> bool {
        point.dots.is_none()
            && self.globs.iter().zip(point.states).all(|(glob, state)| glob.accepts(&[state]))
            && !point.except.iter().any(|(glob, states)| self.except[*glob].accepts(states))
    }

    /// A character from each group that the steps at this point tell apart, the plainest first.
    fn alphabet(&self, point: &Point) -> Vec<char> {
        let own = self.globs.iter().zip(point.states).map(|(glob, state)| &glob.steps[state]);
        let excepted = point.except.iter().flat_map(|(glob, states)| {
            states.iter().map(|&state| &self.except[*glob].steps[state])
        });
        let mut edges = vec![u32::from('.'), u32::from('/')];
        for step in own.chain(excepted) {
            match step {
                Step::One(Chars::Just(c)) => edges.push(u32::from(*c)),
                Step::One(Chars::Class { ranges, .. }) => {
                    edges.extend(ranges.iter().flat_map(|&(low, high)| [low, high]).map(u32::from));
                }
                _ => {}
            }
        }
        let around = edges.into_iter().flat_map(|edge| edge.saturating_sub(1).max(1)..=edge + 1);
        let mut alphabet: Vec<_> = around.filter_map(char::from_u32).chain(['x']).collect();
        alphabet.sort_unstable_by_key(|&c| (c != 'x', !c.is_lowercase(), !c.is_alphanumeric(), c));
        alphabet.dedup();
        alphabet
    }

    fn after(&self, point: &Point, c: char) -> Vec<Point> {
        let dots = match (c, point.dots) {
            ('/', None) => Some(0),
            ('/', Some(_)) => return Vec::new(),
            ('.', Some(0)) if self.plain && !self.spells_hidden_name(point) => return Vec::new(),
            ('.', Some(dots @ (0 | 1))) => Some(dots + 1),
            _ => None,
        };
        let [a, b] = [0, 1].map(|side| self.globs[side].advance(&[point.states[side]], c));
        let next = pairs(&a, &b).map(|states| {
            let except = point.except.iter();
            let except =
                except.map(|(glob, states)| (*glob, self.except[*glob].advance(states, c)));
            Point { states, except: except.filter(|(_, it)| !it.is_empty()).collect(), dots }
        });
        next.collect()
    }

    fn spells_hidden_name(&self, point: &Point) -> bool {
        self.globs.iter().zip(point.states).any(|(glob, state)| {
            let opens_name = matches!(
                glob.steps[..state].last(),
                None | Some(Step::End | Step::One(Chars::Just('/')))
            );
            opens_name && matches!(glob.steps[state], Step::One(Chars::Just('.')))
        })
    }
}

fn pairs(a: &[usize], b: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    a.iter().flat_map(move |&a| b.iter().map(move |&b| [a, b]))
}
