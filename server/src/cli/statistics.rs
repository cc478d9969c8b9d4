//! Counts the sentences, words and rules of a workspace.

use treewright_lint::LintedWorkspace;
use treewright_transition::{RuleCounts, Task};
use treewright_workspace::{Corpus, SentenceContext};

/// The totals over all corpora and template grammars of a workspace.
#[derive(Default)]
pub struct WorkspaceStatistics {
    /// The number of sentences, including the examples of template grammars.
    pub sentence_count: usize,
    pub word_count: usize,
    /// The counts of action rules and templates.
    pub rule_counts: RuleCounts,
    /// The number of contradictions in classes, tags and senses, which `rule_counts` excludes.
    pub tagging_contradiction_count: usize,
}

impl WorkspaceStatistics {
    pub fn from_workspace(workspace: &LintedWorkspace) -> Self {
        let mut statistics = Self::default();
        for corpus in workspace.corpora() {
            statistics.rule_counts = statistics.rule_counts + corpus.get_rule_counts(Task::Action);
            statistics.tagging_contradiction_count += count_tagging_contradictions(corpus);
            for context in SentenceContext::iter_corpus(corpus) {
                statistics.add_sentence(context.words().len());
            }
        }
        for directory in workspace.grammars() {
            statistics.rule_counts = statistics.rule_counts + directory.grammar.counts();
            for example in directory.grammar.examples() {
                statistics.add_sentence(example.words.len());
            }
        }
        statistics
    }

    fn add_sentence(&mut self, word_count: usize) {
        self.sentence_count += 1;
        self.word_count += word_count;
    }
}

/// Returns the number of contradictions among the class, tag and sense rules of `corpus`.
pub fn count_tagging_contradictions(corpus: &Corpus) -> usize {
    let tasks = [Task::Class, Task::Tags, Task::Sense];
    tasks.into_iter().map(|task| corpus.get_rule_counts(task).contradictions).sum()
}
