//! Public treebanks, and sentences at the length and depth limits.

use std::path::Path;

use treewright_base::Symbol;
use treewright_syntax::{MAX_DEPTH, MAX_WORDS, Tree};
use treewright_workspace::{LoadMode, Scope, SentenceContext, Workspace, normalize_path};

use crate::lsp_client::LspClient;
use crate::project::TestProject;

#[test]
#[ignore = "needs ../shared"]
fn every_public_sentence_is_derived_and_rebuilt_exactly() {
    let paths = vec![normalize_path(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data"))];
    let workspace =
        Workspace::<()>::load(Scope { paths, load_mode: LoadMode::ExactPaths, ..Scope::default() });
    let mut sentence_count = 0;
    for corpus in workspace.corpora() {
        for context in SentenceContext::iter_corpus(corpus) {
            let mut tree = context.build_tree();
            if let Tree::Phrases(phrases) = &mut tree {
                for phrase in phrases {
                    phrase.tags = Symbol::BLANK;
                }
            }
            assert!(
                context.is_finished() && context.derivation().build_tree() == tree,
                "{}",
                context.block.text
            );
            sentence_count += 1;
        }
    }
    assert!(sentence_count > 100_000);
}

#[test]
fn sentences_at_the_length_and_depth_limits_train_and_parse_exactly() {
    let flat_children: String = (0..MAX_WORDS).map(|index| format!(" (N w{index})")).collect();
    let depth = MAX_DEPTH - 1;
    let nested_prefix: String = (0..depth).map(|index| format!("(X (N d{index}) ")).collect();
    let text = format!("(S{flat_children})\n{nested_prefix}(V end){}\n", ")".repeat(depth));
    let project = TestProject::new(&[("a.mrg", &text)]);
    let mut client = LspClient::start(&project);
    let status = client.wait_for_status("ready");
    assert_eq!(status["correct"], 2 * (MAX_WORDS + MAX_DEPTH));
    assert_eq!(client.request_hints("a.mrg").iter().filter(|hint| hint.contains('✓')).count(), 2);
    for line in 0..2 {
        assert!(client.request_hover("a.mrg", (line, 5000)).contains("The parser agrees"));
    }
}
