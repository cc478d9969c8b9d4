//! The corpus check that runs all validation tests, and caches their violations.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use treewright_base::{Code, FileId, Finding, RelatedLocation, Severity, TextRange};
use treewright_syntax::Format;
use treewright_transition::SentenceId;
use treewright_workspace::{
    Corpus, CorpusChange, CorpusFile, IdentifiedBlock, MIN_PARALLEL_BLOCKS, StaleFiles,
};

use super::arc_fixes::build_arc_fix;
use super::catalog::Test;
use super::data::{DataError, ValidationData};
use super::fixes::{FixContext, build_text_fix};
use super::language::LanguageContext;
use super::profile::{MAX_BUILTIN_LEVEL, Profile, SchemeEvidence, parse_file_language};
use super::sentence::{Fact, validate_block};
use super::treebank::TreebankIndex;
use super::violation::Violation;
use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::sentence_table::SentenceTable;
use crate::severity::is_code_enabled;

/// The descriptor of the check as a whole. Its own finding is that the data cannot be used.
pub const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: Code::new("ud"),
    default_severity: Severity::Error,
    manual_page: include_str!("../../manual/ud.md"),
    is_waivable: false,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<UdValidator>::default()),
};

/// The validation state of one corpus.
#[derive(Debug, Default)]
pub struct UdValidator {
    evidence: SchemeEvidence,
    /// For each file, whether it is named like those of a UD release.
    files: FxHashMap<FileId, bool>,
    profile: Profile,
    /// `None` until a level needs the data.
    data: Option<Result<ValidationData, DataError>>,
    data_finding: Option<Finding>,
    violations: SentenceTable<Box<[Violation]>>,
    treebank: TreebankIndex,
}

impl UdValidator {
    /// Returns whether the corpus is declared or detected to follow Universal Dependencies.
    pub fn is_ud_corpus(&self) -> bool {
        self.profile.is_ud
    }

    /// Returns the one finding that says why levels 4 and 5 are skipped, if they are.
    pub fn data_finding(&self) -> Option<&Finding> {
        self.data_finding.as_ref()
    }

    /// Records which of `changed_files` exist, and returns whether one was added or removed.
    fn update_files(&mut self, corpus: &Corpus, changed_files: &[FileId]) -> bool {
        let mut has_changed = false;
        for &id in changed_files {
            has_changed |= match corpus.get_file(id) {
                Some(file) => {
                    self.files.insert(id, parse_file_language(&file.path).is_some()).is_none()
                }
                None => self.files.remove(&id).is_some(),
            };
        }
        has_changed
    }

    /// Returns the language in which `file` is validated, or the reason why there is none.
    fn find_language(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
    ) -> Result<Option<LanguageContext<'_>>, String> {
        let code = corpus.settings().ud.language.as_deref().or(parse_file_language(&file.path));
        let data = match &self.data {
            // The official validator's code for the universal tests alone.
            _ if code == Some("ud") => return Ok(None),
            None => return Ok(None),
            Some(Ok(data)) => data,
            Some(Err(error)) => {
                return Err(format!(
                    "{error}. Set `data-directory` in `[ud]`, or `--ud-data`, to the `data` \
                     directory of https://github.com/UniversalDependencies/tools"
                ));
            }
        };
        let advice = "Set `language` in `[ud]`, or `--ud-language`, to the treebank's ISO 639 code";
        let code = code.ok_or_else(|| format!("this file's name gives no language. {advice}"))?;
        let default = (data.find_language(code))
            .ok_or_else(|| format!("the data has no language `{code}`. {advice}"))?;
        Ok(Some(LanguageContext { data, default }))
    }

    fn update_data_finding(&mut self, corpus: &Corpus, stale_files: &mut StaleFiles) {
        let finding = corpus.files().find_map(|file| {
            let reason = self.find_language(corpus, file).err()?;
            let message = format!("UD validation stops at level {MAX_BUILTIN_LEVEL}: {reason}.");
            Some(DESCRIPTOR.build_finding(file.id, TextRange::default(), &message))
        });
        stale_files.extend(self.data_finding.iter().chain(&finding).map(|finding| finding.file));
        self.data_finding = finding;
    }

    fn validate_blocks(
        &mut self,
        corpus: &Corpus,
        removed: &[IdentifiedBlock],
        added: &[IdentifiedBlock],
        stale_files: &mut StaleFiles,
    ) {
        let results: Vec<_> = (added.par_iter().with_min_len(MIN_PARALLEL_BLOCKS))
            .filter_map(|identified @ (id, block)| {
                let file = corpus.get_file(corpus.get_location(*id)?.file)?;
                let language = self.find_language(corpus, file).unwrap_or(None);
                let result = validate_block(&file.document, block, self.profile, language);
                Some((identified, file.id, result))
            })
            .collect();
        for &(id, _) in removed {
            self.violations.remove(id);
        }
        let added_facts = results.into_iter().map(|(identified, file_id, (violations, facts))| {
            if !violations.is_empty() {
                self.violations.insert(file_id, identified.0, violations.into());
            }
            (identified, file_id, facts)
        });
        self.treebank.update(corpus, removed, added_facts, stale_files);
    }

    /// Calls `visit` with each reported violation of `file` and its block index, in arbitrary order.
    fn visit_violations(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        mut visit: impl FnMut(usize, Violation),
    ) {
        let has_features = self.treebank.has_fact(Fact::Features);
        let has_unix_newlines = file.document.line_ending() == "\n";
        let mut visit_sentence = |id: SentenceId, violations: &[Violation]| {
            let Some(location) = corpus.get_location(id) else { return };
            for &violation in violations {
                let is_reported = match violation.test {
                    Test::PronDetWithoutProntype | Test::GoeswithMissingTypo => has_features,
                    // If the whole file has other line endings, they are reported once.
                    Test::NonUnixNewline => has_unix_newlines || location.block_index == 0,
                    test => test.level() <= self.profile.level,
                };
                let code = violation.test.descriptor().code;
                if is_reported && is_code_enabled(corpus.settings(), code) {
                    visit(location.block_index, violation);
                }
            }
        };
        for (id, violations) in self.violations.iter_file(file.id) {
            visit_sentence(id, violations);
        }
        self.treebank.visit_violations(corpus, file, visit_sentence);
    }

    /// Returns the file-relative finding of `violation` in block `block_index` of `file`.
    fn build_finding(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_index: usize,
        violation: Violation,
    ) -> Finding {
        let document = &file.document;
        let block = &document.blocks()[block_index];
        let create_sentence_id = &|| self.create_sentence_id(corpus, file, block_index);
        let mut finding = violation.build_finding(file.id, &block.text);
        finding.fixes.extend(
            build_text_fix(
                &FixContext { document, block, block_index, create_sentence_id },
                violation,
            )
            .or_else(|| build_arc_fix(document, block_index, violation)),
        );
        if violation.test == Test::NonUniqueSentId {
            let [sentence_id, ..] = violation.get_texts(&block.text);
            finding.related.extend(self.locate_sentence_id(corpus, sentence_id));
        }
        finding.offset_by(document.get_block_offset(block_index))
    }

    /// Returns the location of the first `sent_id` that is `text`.
    fn locate_sentence_id(&self, corpus: &Corpus, text: &str) -> Option<RelatedLocation> {
        let (id, range) = self.treebank.find_sentence_id(text)?;
        let location = corpus.get_location(id)?;
        let offset =
            corpus.get_file(location.file)?.document.get_block_offset(location.block_index);
        let message = "the first sentence with this ID".into();
        Some(RelatedLocation { file: location.file, range: range.offset_by(offset), message })
    }

    /// Returns an unused `sent_id` from the path of `file` and `block_index`, so that those of several
    /// blocks differ.
    fn create_sentence_id(&self, corpus: &Corpus, file: &CorpusFile, block_index: usize) -> String {
        let directory = file.path.parent().filter(|_| *file.path == corpus.id().root);
        let path = file.path.strip_prefix(directory.unwrap_or(&corpus.id().root));
        let stem = path.unwrap_or(&file.path).with_extension("").to_string_lossy().into_owned();
        let is_reserved = |character: char| character.is_whitespace() || "/\\".contains(character);
        let mut id = format!("{}-{}", stem.replace(is_reserved, "-"), block_index + 1);
        while self.treebank.find_sentence_id(&id).is_some() {
            id.push('a');
        }
        id
    }
}

impl CorpusLint for UdValidator {
    /// Validates the whole corpus only if its profile changes.
    fn update(
        &mut self,
        LintContext { corpus, .. }: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        if corpus.id().format != Format::Conllu || !corpus.indexes_rules() {
            return;
        }
        let settings = corpus.settings();
        if settings.ud.level.is_none() {
            change.added.iter().for_each(|(_, block)| self.evidence.count_block(block, 1));
            change.removed.iter().for_each(|(_, block)| self.evidence.count_block(block, -1));
        }
        let has_new_file_set = self.update_files(corpus, &change.changed_files);
        let has_ud_file_name = self.files.values().any(|&is_ud_name| is_ud_name);
        let profile = Profile::select(settings, &self.evidence, has_ud_file_name);
        if profile.level > MAX_BUILTIN_LEVEL && self.data.is_none() {
            let directory = settings.resolve_ud_data_directory().ok_or(DataError::NoDirectory);
            self.data = Some(directory.and_then(|directory| ValidationData::load(&directory)));
        }
        if has_new_file_set {
            self.update_data_finding(corpus, stale_files);
        }
        if profile != self.profile {
            (self.profile, self.violations, self.treebank) =
                (profile, SentenceTable::default(), TreebankIndex::default());
            let all_blocks: Vec<_> = corpus.iter_blocks().cloned().collect();
            stale_files.extend(corpus.file_ids());
            if profile.level > 0 {
                self.validate_blocks(corpus, &[], &all_blocks, stale_files);
            }
        } else if profile.level > 0 {
            self.validate_blocks(corpus, &change.removed, &change.added, stale_files);
        }
    }

    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        let data_finding = self.data_finding.as_ref().filter(|finding| finding.file == file.id);
        findings.extend(data_finding.filter(|_| block_range.start == 0).cloned());
        self.visit_violations(corpus, file, |block_index, violation| {
            if block_range.contains(&block_index) {
                findings.push(self.build_finding(corpus, file, block_index, violation));
            }
        });
    }

    fn collect_block_indexes(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_indexes: &mut Vec<usize>,
    ) {
        self.visit_violations(corpus, file, |block_index, _| block_indexes.push(block_index));
    }
}
