//! One reported occurrence of a contradictory window.
//!
//! Under a narrow window one keystroke can change thousands of conflicts, so the message of a
//! conflict is built only when its finding is first requested.

use std::sync::{Arc, OnceLock};

use treewright_base::{Code, Finding, RelatedLocation};
use treewright_transition::{Occurrence, TargetHistogram, Task, WindowKey};
use treewright_workspace::{Corpus, SentenceContext};

use crate::checks::contradiction::description::{ConflictDescription, describe_conflict};
use crate::checks::contradiction::label_counts::{Evidence, LabelCounts};

/// An occurrence whose target is not the majority target of its window. It is valid until the
/// occurrences of that window change.
#[derive(Debug)]
pub struct Conflict {
    /// The task that predicts the target.
    pub task: Task,
    /// The contradictory window.
    pub window: WindowKey,
    /// The reported occurrence.
    pub occurrence: Occurrence,
    /// One occurrence of each other target. The message refers to the first.
    pub conflicting_occurrences: Vec<Occurrence>,
    histogram: Arc<TargetHistogram>,
    description: OnceLock<Option<Box<ConflictDescription>>>,
}

impl Conflict {
    pub(super) fn new(
        (task, window): (Task, WindowKey),
        occurrence: Occurrence,
        conflicting_occurrences: Vec<Occurrence>,
        histogram: Arc<TargetHistogram>,
    ) -> Self {
        Self {
            task,
            window,
            occurrence,
            conflicting_occurrences,
            histogram,
            description: OnceLock::new(),
        }
    }

    /// Returns the block-relative offset that identifies the finding in a waiver. For an action it is
    /// that of the step, since the differing annotation depends on the other side's tree.
    pub(crate) fn find_waiver_offset(&self, context: &SentenceContext<'_>) -> Option<usize> {
        let other_action = self.conflicting_occurrences.first()?.target.action()?;
        Some(context.get_step_range(self.occurrence.position, Some(other_action)).start as usize)
    }

    /// Returns the evidence in its message, if the finding has been built.
    pub(super) fn get_evidence(&self) -> Option<Evidence> {
        self.description.get()?.as_ref()?.evidence
    }

    /// Returns its finding, without severity overrides. `corpus` must be the corpus that it is in.
    pub(super) fn build_finding(&self, corpus: &Corpus, counts: &LabelCounts) -> Option<Finding> {
        let description = self.description.get_or_init(|| {
            let others = &self.conflicting_occurrences;
            describe_conflict(corpus, self.task, self.occurrence, others, &self.histogram)
                .map(Box::new)
        });
        let description = description.as_ref()?;
        let mut related = Vec::new();
        for (occurrence, (range, message)) in
            self.conflicting_occurrences.iter().zip(&description.related)
        {
            if let Some(context) = SentenceContext::from_id(corpus, occurrence.sentence) {
                related.push(RelatedLocation {
                    file: context.file.id,
                    range: range.offset_by(context.offset()),
                    message: message.clone(),
                });
            }
        }
        let context = SentenceContext::from_id(corpus, self.occurrence.sentence)?;
        Some(Finding {
            file: context.file.id,
            range: description.range.offset_by(context.offset()),
            code: Code::CONTRADICTION,
            severity: description.severity,
            message: match description.window_counts {
                Some(window_counts) => {
                    let evidence = counts.describe_evidence(description.evidence, window_counts);
                    format!("{} {evidence}", description.message).into()
                }
                None => description.message.clone(),
            },
            related,
            fixes: Vec::new(),
        })
    }
}
