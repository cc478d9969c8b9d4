//! The namespaces of the names in a corpus.

/// The namespace of a name. A class and a label with the same text are different names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NameKind {
    /// A word.
    Word,
    /// A class, without a sense or an index.
    Class,
    /// A phrase label, without `@`, function tags or indices.
    Label,
    /// One function tag, without its hyphen.
    Tag,
    /// Two or more function tags of one phrase, in their order and with their hyphens.
    Tags,
    /// A dependency relation or case role.
    Relation,
}

impl NameKind {
    /// Returns the term used in messages.
    pub fn display_name(self) -> &'static str {
        match self {
            Self::Word => "word",
            Self::Class => "class",
            Self::Label => "label",
            Self::Tag => "function tag",
            Self::Tags => "tag order",
            Self::Relation => "relation",
        }
    }
}
