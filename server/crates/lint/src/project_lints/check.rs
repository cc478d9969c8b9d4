//! Reports the matches of a project lint in one sentence.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashSet;
use treewright_base::{Code, FileId, Finding, Fix, Severity, TextRange};
use treewright_query::{Match, RewriteOptions, StepLimitError};
use treewright_syntax::{AnnotationTree, AttributeKind};
use treewright_workspace::{SentenceContext, Settings, SeverityLevel};

use crate::check::SentenceLint;
use crate::project_lints::definition::LintDefinition;
use crate::sentence_edit::description::describe_rewrite;
use crate::severity::is_code_enabled;

/// A lint is suspended after it exceeds its step limit in this many sentences, so that its cost does
/// not grow with the corpus.
const MAX_OVERRUN_COUNT: usize = 10;

#[derive(Debug)]
struct ProjectLint {
    definition: LintDefinition,
    severity: Severity,
    /// The files and block indexes at which the query has exceeded its step limit.
    overruns: Mutex<FxHashSet<(FileId, usize)>>,
    /// Created for the first fix, when the corpus is loaded.
    rewrite_options: OnceLock<RewriteOptions>,
}

/// Returns a check for each valid lint of `settings` that is not turned off.
pub(crate) fn create_project_lints(settings: &Settings) -> Vec<Box<dyn SentenceLint>> {
    let lints = settings.lints.iter().enumerate().filter_map(|(index, lint)| {
        let result = LintDefinition::compile(settings, index);
        let definition =
            result.ok().filter(|definition| is_code_enabled(settings, definition.code))?;
        let severity =
            lint.severity.and_then(SeverityLevel::to_severity).unwrap_or(Severity::Warning);
        Some(Box::new(ProjectLint {
            definition,
            severity,
            overruns: Mutex::default(),
            rewrite_options: OnceLock::new(),
        }) as _)
    });
    lints.collect()
}

impl SentenceLint for ProjectLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        let (query, block_key) = (&self.definition.query, (context.file.id, context.block_index));
        if !query.may_match(&context.block.text) || self.is_suspended_at(block_key) {
            return;
        }
        let tree = context.annotation_tree();
        let matches = match query.find_matches(tree) {
            Ok(matches) => matches,
            Err(error) => {
                self.lock_overruns().insert(block_key);
                return findings.push(self.build_overrun_finding(context, error));
            }
        };
        let mut reported_ranges = FxHashSet::default();
        for found in &matches {
            let range = self.locate_match(tree, found).unwrap_or(context.sentence.range);
            if reported_ranges.insert(range) {
                let message = self.definition.message.format_match(tree, found);
                let mut finding = self.build_finding(context, range, &message);
                finding.fixes.extend(self.build_fix(context, found));
                findings.push(finding);
            }
        }
    }

    fn get_incomplete_code(&self) -> Option<Code> {
        (!self.lock_overruns().is_empty()).then_some(self.definition.code)
    }
}

impl ProjectLint {
    fn lock_overruns(&self) -> MutexGuard<'_, FxHashSet<(FileId, usize)>> {
        self.overruns.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The blocks that caused a suspension are still checked, so that an edit keeps their findings.
    fn is_suspended_at(&self, block_key: (FileId, usize)) -> bool {
        let overruns = self.lock_overruns();
        overruns.len() >= MAX_OVERRUN_COUNT && !overruns.contains(&block_key)
    }

    fn build_finding(
        &self,
        context: &SentenceContext<'_>,
        range: TextRange,
        message: &str,
    ) -> Finding {
        Finding::new(context.file.id, range, self.definition.code, self.severity, message)
    }

    fn build_overrun_finding(
        &self,
        context: &SentenceContext<'_>,
        error: StepLimitError,
    ) -> Finding {
        let message = format!(
            "The query of `{}` {error}. Simplify it: after {MAX_OVERRUN_COUNT} such sentences, \
             it checks no others.",
            self.definition.code
        );
        let range = context.words().first().map_or(context.sentence.range, |word| word.range);
        self.build_finding(context, range, &message)
    }

    /// Returns the range of the label, form or relation at which `found` is reported.
    fn locate_match(&self, tree: &AnnotationTree<'_>, found: &Match) -> Option<TextRange> {
        use AttributeKind::{Class, Form, Label, LeafText};
        let name = self.definition.anchor_name.as_deref().unwrap_or_default();
        if let Some(edge) = found.get_edge(name) {
            let mut arcs =
                tree.get_basic_arc(edge.target).into_iter().chain(tree.iter_enhanced_arcs());
            let key = (edge.kind, edge.source, edge.target, edge.label.as_str());
            return arcs.find(|arc| (arc.kind, arc.source, arc.target, arc.label) == key)?.range;
        }
        let node = found.get_node(name).unwrap_or(found.root());
        let kinds: &[_] = if node.is_terminal { &[LeafText, Form] } else { &[Label, Class, Form] };
        let range = kinds.iter().find_map(|&kind| tree.find_attribute(node.id, kind, "")?.range);
        range.or(tree.get_range(node.id))
    }

    /// Returns the fix of `found`, unless the lint has none or its result is refused.
    fn build_fix(&self, context: &SentenceContext<'_>, found: &Match) -> Option<Fix> {
        let (document, block_index) = (&context.file.document, context.block_index);
        let fix = self.definition.fix.as_ref()?;
        let options = self.rewrite_options.get_or_init(|| RewriteOptions {
            // The user sees the title, which names each changed word.
            allow_word_changes: true,
            feature_names: context.corpus.collect_feature_names(),
            ..RewriteOptions::default()
        });
        let rewrite = fix.rewrite_match(document, block_index, found, options).ok()?;
        let title =
            format!("Fix: {}", describe_rewrite(document, block_index, &rewrite.tree_edits));
        (!rewrite.text_edits.is_empty()).then_some(Fix {
            title,
            edits: rewrite.text_edits,
            preserves_analysis: false,
        })
    }
}
