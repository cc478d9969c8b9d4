//! The two traits that checks implement, and the descriptor by which a check is registered.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;

use treewright_base::{Code, FileId, Finding, Severity, TextRange};
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, SentenceContext, StaleFiles};

/// A check whose findings depend only on one sentence and on the corpus's settings and transition
/// system. The engine runs it once for each new block, and caches the result.
pub trait SentenceLint: Debug + Send + Sync {
    /// Appends the findings of the sentence of `context` to `findings`, with block-relative ranges.
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>);

    /// Returns the code of this check if it has skipped a sentence, so that findings may be missing.
    fn get_incomplete_code(&self) -> Option<Code> {
        None
    }
}

/// A check whose findings depend on more than one sentence. It keeps its own incremental state.
///
/// If [`CorpusChange::is_reset`] is set, any state that depends on derivations must be rebuilt.
pub trait CorpusLint: Any + Debug + Send + Sync {
    /// Updates the state after `change`, and adds to `stale_files` each file outside `change` whose
    /// findings may differ now. This runs at every keystroke, so it must not scan the corpus.
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    );

    /// Updates any state that depends on `context.waivers`, which have changed.
    fn update_waivers(&mut self, _context: LintContext<'_>) {}

    /// Appends the findings that start in the blocks `block_range` of `file` to `findings`, in any
    /// order, with file-relative ranges. The engine applies waivers and severity overrides.
    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    );

    /// Appends the block index of each finding in `file` to `block_indexes`, without building the
    /// findings. Only a check that can report hundreds of findings in one file needs to implement it.
    fn collect_block_indexes(
        &self,
        _corpus: &Corpus,
        _file: &CorpusFile,
        _block_indexes: &mut Vec<usize>,
    ) {
    }
}

/// The read-only inputs of a [`CorpusLint`].
#[derive(Clone, Copy)]
pub struct LintContext<'a> {
    /// The corpus that is checked.
    pub corpus: &'a Corpus,
    /// The waivers of the workspace, for a check that reports only its best unwaived findings.
    pub waivers: &'a dyn WaiverLookup,
}

/// Answers whether a finding would be waived, before the finding is built.
pub trait WaiverLookup {
    /// Returns whether a finding with `code` that starts at the block-relative `offset` in the
    /// sentence of `context` is waived.
    fn is_waived_at(&self, context: &SentenceContext<'_>, code: Code, offset: usize) -> bool;
}

/// The registry's entry for one code.
#[derive(Clone, Copy, Debug)]
pub struct LintDescriptor {
    /// The code of the check's findings.
    pub code: Code,
    /// The severity of a finding, unless the check or the `[severity]` setting selects another.
    pub default_severity: Severity,
    /// The manual page, in Markdown. Its first example has the finding and its second does not, which
    /// a test verifies.
    pub manual_page: &'static str,
    /// Whether a waiver can hide its findings. They must be in a readable sentence or template.
    pub is_waivable: bool,
    /// Whether the check needs trained weights, so that the `check` command never reports it.
    pub needs_model: bool,
    /// Creates the check for a corpus.
    pub constructor: LintConstructor,
}

/// Creates the check with the given code for the given corpus. One function can serve many codes,
/// such as those that it looks up in the corpus's settings.
#[derive(Clone, Copy, Debug)]
pub enum LintConstructor {
    /// Creates a [`SentenceLint`].
    Sentence(fn(Code, &Corpus) -> Box<dyn SentenceLint>),
    /// Creates a [`CorpusLint`].
    Corpus(fn(Code, &Corpus) -> Box<dyn CorpusLint>),
    /// The check of another descriptor reports this code too.
    Shared,
    /// The code never occurs in a corpus file, only in grammar, settings or waivers files.
    NotInCorpus,
}

impl LintDescriptor {
    /// Returns a finding with this code and the default severity.
    pub fn build_finding(&self, file: FileId, range: TextRange, message: &str) -> Finding {
        Finding::new(file, range, self.code, self.default_severity, message)
    }
}

/// Returns whether `finding` starts in one of the blocks `block_range` of `file`.
pub(crate) fn starts_in_blocks(
    finding: &Finding,
    file: &CorpusFile,
    block_range: &Range<usize>,
) -> bool {
    let block_index = file.document.block_index_at(finding.range.start as usize);
    block_index.is_some_and(|block_index| block_range.contains(&block_index))
}
