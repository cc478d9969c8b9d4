//! Two versions of a corpus: their aligned sentences, and the findings that only one of them has.

use std::collections::HashMap;
use std::path::Path;

use treewright_base::{FileId, Finding, Matching, TextRange};
use treewright_diff::{CorpusAlignment, SentenceSource};
use treewright_workspace::{CorpusFile, is_project_file};

use crate::cli::input::Input;
use crate::cli::location::{LocatedFinding, SourceLocation};

/// The requested files of an old and a new input. Each pair has the old side first.
pub struct Comparison<'a> {
    pub alignment: CorpusAlignment<'a>,
    inputs: [&'a Input; 2],
    files: [Vec<&'a CorpusFile>; 2],
}

/// The findings that a change adds and removes.
pub struct FindingChanges<'a> {
    pub added: Vec<LocatedFinding<'a>>,
    /// Located in the old text.
    pub removed: Vec<LocatedFinding<'a>>,
}

/// What a finding belongs to, in terms that both versions share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner<'a> {
    /// The index of a group of corresponding sentences.
    Sentence(usize),
    File(&'a Path),
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Input, new: &'a Input) -> Self {
        let files = [old, new].map(|input| {
            let files = input.list_files_in_argument_order().into_iter();
            files.map(|(_, file)| file).collect::<Vec<_>>()
        });
        let [old_documents, new_documents] =
            files.each_ref().map(|files| files.iter().map(|&file| &file.document));
        let alignment = CorpusAlignment::new(old_documents, new_documents);
        Self { alignment, inputs: [old, new], files }
    }

    /// Returns the location of `range` in the file of `source`, an old sentence if `is_old`.
    pub fn locate_range(
        &self,
        source: SentenceSource<'a>,
        range: TextRange,
        is_old: bool,
    ) -> SourceLocation<'a> {
        let side = usize::from(!is_old);
        let path = self.inputs[side].format_path(&self.files[side][source.file_index].path);
        SourceLocation::new(path, source.document.rope(), range)
    }

    /// Returns the findings of the corpus and grammar files that only one version has. Two findings
    /// are the same if they have one code in corresponding sentences, and the same message or text.
    pub fn compare_findings(&self) -> FindingChanges<'a> {
        let collect_findings = |input: &'a Input| {
            let is_compared =
                |finding: &Finding| !is_project_file(input.workspace.vfs().get_path(finding.file));
            let findings = input.iter_findings().filter(is_compared);
            findings.filter_map(|finding| input.locate_finding(finding)).collect::<Vec<_>>()
        };
        let findings = self.inputs.map(collect_findings);
        let [old_keys, new_keys] = [0, 1].map(|side| {
            let owners = self.find_owners(side, &findings[side]);
            let build_key = |(located, owner): (&'_ LocatedFinding<'a>, _)| {
                let SourceLocation { text, range, .. } = located.location;
                let Finding { code, message, .. } = &located.finding;
                ((owner, *code), message.clone(), text.byte_slice(range.to_range()))
            };
            findings[side].iter().zip(owners).map(build_key).collect::<Vec<_>>()
        });
        let mut matching = Matching::from_keys(old_keys.iter(), new_keys.iter());
        let [old_items, new_items] = [&old_keys, &new_keys]
            .map(|keys| keys.iter().map(|(identity, message, _)| (identity, message)).enumerate());
        matching.match_by_key(old_items, new_items);
        let [old_items, new_items] = [&old_keys, &new_keys]
            .map(|keys| keys.iter().map(|(identity, _, text)| (identity, text)).enumerate());
        matching.match_by_key(old_items, new_items);
        let [old_findings, new_findings] = findings;
        let keep_unmatched =
            |(finding, index): (_, Option<usize>)| index.is_none().then_some(finding);
        FindingChanges {
            added: new_findings
                .into_iter()
                .zip(matching.iter_old_indices())
                .filter_map(keep_unmatched)
                .collect(),
            removed: old_findings
                .into_iter()
                .zip(matching.iter_new_indices())
                .filter_map(keep_unmatched)
                .collect(),
        }
    }

    fn find_owners(&self, side: usize, findings: &[LocatedFinding<'_>]) -> Vec<Owner<'a>> {
        let sources = [&self.alignment.old, &self.alignment.new][side];
        let mut group_indices = HashMap::<(FileId, usize), usize>::new();
        for (group_index, group) in self.alignment.groups.iter().enumerate() {
            for source in &sources[[&group.old, &group.new][side].clone()] {
                let file_id = self.files[side][source.file_index].id;
                group_indices.insert((file_id, source.block_index), group_index);
            }
        }
        let workspace = &self.inputs[side].workspace;
        let find_owner = |LocatedFinding { finding, .. }: &LocatedFinding<'_>| {
            let block_index = (workspace.get_corpus_file(finding.file))
                .and_then(|(_, file)| file.document.block_index_at(finding.range.start as usize));
            match block_index.and_then(|index| group_indices.get(&(finding.file, index))) {
                Some(&group_index) => Owner::Sentence(group_index),
                None => Owner::File(workspace.vfs().get_path(finding.file)),
            }
        };
        findings.iter().map(find_owner).collect()
    }
}
