//! The causes of syntax errors.

/// The cause of a [`SyntaxError`](crate::SyntaxError). Frequent errors of one kind in a file are
/// reported as one error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SyntaxErrorKind {
    /// Git conflict markers.
    MergeConflict,
    /// Text without annotation.
    PlainText,
    /// A sentence with more than [`MAX_WORDS`](crate::MAX_WORDS) words.
    TooManyWords,
    /// A streamed block that exceeds the size limit.
    OversizedBlock,
    /// Streamed bytes that are not UTF-8.
    InvalidUtf8,
    /// A bracketed tree in a file of another format.
    UnexpectedBracketedTree,
    /// A CoNLL-U row in a file of another format.
    UnexpectedConlluRow,

    // Brackets.
    /// A bracket inside a word.
    UnescapedBracket,
    /// A backslash that escapes the closing bracket of its leaf.
    EscapedClosingBracket,
    /// A leaf without its closing bracket.
    UnclosedLeaf,
    /// A tree with too few closing brackets.
    UnclosedTree,
    /// A block comment without its terminator.
    UnclosedComment,
    /// An unmatched closing bracket after a complete tree.
    ExtraClosingBracket,
    /// An unmatched closing bracket after a tree that was closed before its last child.
    TreeClosedEarly,
    /// A node with neither a word nor children.
    EmptyNode,
    /// A word outside any tree.
    WordOutsideTree,
    /// A word that is a sibling of nodes.
    WordBetweenNodes,
    /// Text before a tree on the same line.
    TextBeforeTree,
    /// A trace that lacks an asterisk.
    MalformedTrace,
    /// Phrases nested deeper than [`MAX_DEPTH`](crate::MAX_DEPTH).
    TreeTooDeep,
    /// A phrase label that starts with `@`.
    PartialPhraseLabel,
    /// A tree in square brackets.
    SquareBrackets,
    /// A tree in the deep format, with `ORTHO` nodes.
    DeepFormat,
    /// A tree with numbered words, as used for discontinuous phrases.
    NumberedWords,
    /// A tree whose leaves are phrases.
    WordsWithoutClasses,
    /// A derivation in the AUTO format of CCGbank.
    CcgDerivation,

    // CoNLL-U.
    /// A `# global.columns` comment that is unusable, or differs from the first.
    InvalidColumnDeclaration,
    /// A row with spaces instead of tabs.
    SpaceSeparatedColumns,
    /// A row that does not have the number of columns of its file.
    WrongColumnCount,
    /// An empty column, with its zero-based index.
    EmptyColumn(u8),
    /// An ID that is neither a number, a range nor a decimal.
    InvalidId,
    /// A multiword token whose range does not match the words below it.
    InvalidRange,
    /// A word whose ID is not its position in the sentence.
    MisnumberedWord,
    /// A sentence that directly follows another.
    MissingBlankLine,
    /// A HEAD greater than the number of words.
    HeadOutOfRange,
    /// A HEAD that is neither a number nor `_`.
    NonNumericHead,
    /// Several words with HEAD 0.
    MultipleRoots,
    /// Heads that form a cycle.
    HeadCycle,
    /// The relation `root` on a word whose HEAD is not 0.
    RootRelationOnDependent,

    // `.wca`.
    /// A field at edit distance 1 from an action keyword.
    MistypedAction,
    /// Any other field where an action is expected.
    UnknownAction,
    /// A comment after the actions of a line.
    InlineComment,
    /// A `reduce` or `unary` action without a label.
    MissingLabel,
    /// A `left` or `right` action without a relation.
    MissingRelation,
    /// A row with actions but no class.
    MissingClass,
    /// A line whose fields are separated by no-break spaces.
    NoBreakSpaces,
    /// A heading in a sentence that has one row per word.
    UnexpectedHeading,
    /// A line without a heading in the three-line layout.
    MissingHeading,
    /// A second `word:` or `class:` line.
    DuplicateHeading,
    /// Classes or actions without words.
    MissingWords,
    /// A single word with several classes.
    SeveralClassesForOneWord,
    /// Several words with a single class.
    OneClassForSeveralWords,
    /// Any other difference between the numbers of words and classes.
    ClassCountMismatch,
}
