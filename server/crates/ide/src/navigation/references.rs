//! Finds the occurrences of the window or the name under the cursor.

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled};
use treewright_lint::FileContext;
use treewright_syntax::{Action, Annotation, AttributeKind};
use treewright_transition::{Occurrence, Task, WindowKey};
use treewright_workspace::SentenceContext;

use crate::file_ranges::FileRange;
use crate::names::find_name_at;
use crate::navigation::occurrences::{find_first_occurrences, find_in_block};

/// The maximum number of locations returned. A corpus can have hundreds of thousands, which would
/// stall an editor.
pub const MAX_REFERENCES: usize = 5_000;

/// The result of [`find_references`].
#[derive(Debug)]
pub struct References {
    /// At most [`MAX_REFERENCES`] locations, in corpus order rotated to start at the requested
    /// file.
    pub locations: Vec<FileRange>,
    /// Whether the corpus has further references.
    pub is_truncated: bool,
}

impl References {
    fn from_locations(mut locations: Vec<FileRange>) -> Self {
        let is_truncated = locations.len() > MAX_REFERENCES;
        locations.truncate(MAX_REFERENCES);
        Self { locations, is_truncated }
    }
}

/// Returns the references to the text at `offset` of the file, or `None` if it has none.
///
/// On an action, a closing bracket or a HEAD, these are the occurrences of that step's window. On a
/// name, they are its occurrences: for an index, those in its sentence.
pub fn find_references(
    file_context: FileContext<'_>,
    offset: usize,
    cancellation: &CancellationToken,
) -> Result<Option<References>, Cancelled> {
    let (corpus, current_file) = (file_context.corpus, file_context.file);
    let name_at_cursor = find_name_at(file_context, offset);
    if name_at_cursor.as_ref().is_none_or(|(_, range)| offset == range.end as usize)
        && let Some(context) = SentenceContext::from_offset(corpus, current_file, offset)
        && let Some(step_index) = find_referenced_step(&context, offset - context.offset())
    {
        return find_window_references(&context, step_index, cancellation);
    }
    let Some((name, _)) = name_at_cursor else { return Ok(None) };
    let document = &current_file.document;
    let locations = match document.block_index_at(offset) {
        Some(block_index) if name.kind == AttributeKind::Index => {
            let ranges = find_in_block(document, block_index, &name).into_iter();
            ranges.map(|range| FileRange { file: current_file.id, range }).collect()
        }
        _ => {
            let mut files: Vec<_> = corpus.files().collect();
            files.sort_by_key(|file| file.path < current_file.path);
            find_first_occurrences(&files, &name, MAX_REFERENCES + 1, cancellation)?
        }
    };
    Ok(Some(References::from_locations(locations)))
}

/// Returns the steps in the corpus that have the same window as step `step_index` of `context`.
fn find_window_references(
    context: &SentenceContext<'_>,
    step_index: usize,
    cancellation: &CancellationToken,
) -> Result<Option<References>, Cancelled> {
    let (corpus, derivation) = (context.corpus, context.derivation());
    let Some(rule_index) = corpus.get_rule_index(Task::Action) else { return Ok(None) };
    cancellation.check()?;
    let mut window = Vec::new();
    derivation.arena().fill_window(derivation.state_before(step_index), &mut window);
    let mut occurrences: Vec<_> = rule_index
        .find_occurrences(WindowKey::from_symbols(&window))
        .filter_map(|occurrence| Some((corpus.get_location(occurrence.sentence)?, occurrence)))
        .collect();
    // Comparing `OsStr`s is much faster than comparing paths by component.
    let current_path = context.file.path.as_os_str();
    occurrences.sort_unstable_by_key(|(location, occurrence)| {
        let path = location.path.as_os_str();
        (path < current_path, path, location.block_index, occurrence.position)
    });
    occurrences.truncate(MAX_REFERENCES + 1);
    let locate_occurrence = |occurrence: &Occurrence| {
        let context = SentenceContext::from_id(corpus, occurrence.sentence)?;
        let range = context.get_step_range(occurrence.position, None).offset_by(context.offset());
        Some(FileRange { file: context.file.id, range })
    };
    let locations = occurrences
        .par_iter()
        .map(|(_, occurrence)| cancellation.check().map(|()| locate_occurrence(occurrence)))
        .filter_map(Result::transpose)
        .collect::<Result<_, _>>()?;
    Ok(Some(References::from_locations(locations)))
}

/// Returns the index of the step whose keyword, closing bracket or HEAD is at `block_offset`.
fn find_referenced_step(context: &SentenceContext<'_>, block_offset: usize) -> Option<usize> {
    let steps = context.derivation().steps();
    match &context.sentence.annotation {
        Annotation::Actions(actions) => context.find_step_at(block_offset).filter(|&step_index| {
            let label_range = actions[step_index].label_range;
            let is_on_keyword = label_range.is_empty() || block_offset < label_range.start as usize;
            step_index < steps.len() && is_on_keyword
        }),
        Annotation::Phrases { phrases, .. } => {
            let node = phrases.iter().position(|phrase| {
                context.get_phrase_range(phrase.node).end as usize == block_offset + 1
            })?;
            steps.iter().rposition(|step| step.action != Action::Stop && step.node == Some(node))
        }
        Annotation::Dependencies(_) => (0..steps.len()).find(|&step_index| {
            matches!(steps[step_index].action, Action::Left(_) | Action::Right(_))
                && context.get_step_range(step_index, None).contains_inclusive(block_offset)
        }),
    }
}
