//! Rewrite scripts on a whole corpus.

use treewright_base::CancellationToken;
use treewright_ide::{CorpusRewrite, SentenceFailure, group_edits_by_file, rewrite_corpus};
use treewright_query::{Language, QueryOptions, RewriteErrorKind, Script};

use crate::fixture::Fixture;

const CORPUS: &str = "//- a.mrg\n(S (V go))\n(S (X (N a)) (V b))\n(S (X (-NONE- *)) (V c))\n";

fn run_script(source: &str, is_cancelled: bool) -> Result<CorpusRewrite, SentenceFailure> {
    let fixture = Fixture::new(CORPUS);
    let script = Script::parse(Language::Tregex, source, &QueryOptions::default()).unwrap();
    let cancellation = CancellationToken::default();
    cancellation.set_cancelled(is_cancelled);
    let context = fixture.context();
    rewrite_corpus(context.corpus, &[context.file], &script, false, &cancellation)
}

#[test]
fn each_sentence_is_changed_with_a_description_or_refused() {
    let fixture = Fixture::new(CORPUS);
    let CorpusRewrite { changes, refusals } = run_script("X=x\n\ndelete x", false).unwrap();
    let text = fixture.apply_edits(&group_edits_by_file(&changes)[0].edits);
    assert_eq!(text, "(S (V go))\n(S (X (N a)) (V b))\n(S (V c))\n");
    assert!(changes[0].description.contains("empty element"), "{changes:?}");
    assert_eq!(refusals.len(), 1);
    assert_eq!(&text[refusals[0].location.range.to_range()], "(S (X (N a)) (V b))");
}

#[test]
fn loop_or_cancellation_fails_at_the_first_affected_sentence() {
    let failure = run_script("X=x\n\nrelabel x X", false).unwrap_err();
    assert_eq!((failure.error.kind, failure.location.range.start), (RewriteErrorKind::Loop, 11));
    let failure = run_script("X=x\n\nrelabel x Y", true).unwrap_err();
    assert!(matches!(failure.error.kind, RewriteErrorKind::Cancelled(_)));
}
