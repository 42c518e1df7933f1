//! A text that `hifijson` has parsed, as one list of its keys and values in their order.
//!
//! Scalars stay text. That lets an `f32` be rounded once, and keeps the lone surrogates that a Rust string cannot hold.

use std::borrow::Cow;

use hifijson::num::Lex as _;
use hifijson::str::LexWrite as _;
use hifijson::token::Lex as _;
use hifijson::{Expect, Read as _, SliceLexer};

use super::problems::Checked;
use super::text::{escaped_unit, excerpt, str_of};

/// A key or a value: its range of the text, and the position of the first token that is not within it.
#[derive(Clone, Copy)]
struct Token {
    start: u32,
    end: u32,
    next: u32,
}

/// Why parsing ended early.
pub(super) enum Stop {
    Syntax(hifijson::Error),
    TooDeep,
    OutOfMemory,
}

impl<E: Into<hifijson::Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Syntax(error.into())
    }
}

pub(super) struct Document<'t> {
    pub text: &'t str,
    tokens: Vec<Token>,
    /// The token that parsing was at, or else within.
    focus: u32,
}

/// The next byte that is neither white space nor part of a comment.
#[inline]
fn peek(lexer: &mut SliceLexer) -> Option<u8> {
    match lexer.ws_peek() {
        Some(b'/' | b'#') => peek_past_comments(lexer),
        other => other,
    }
}

#[cold]
fn peek_past_comments(lexer: &mut SliceLexer) -> Option<u8> {
    loop {
        lexer.eat_whitespace();
        if lexer.strip_prefix(b"//") || lexer.strip_prefix(b"#") {
            lexer.skip_until(|byte| byte == b'\n' || byte == b'\r');
        } else if lexer.strip_prefix(b"/*") {
            while !lexer.strip_prefix(b"*/") {
                lexer.take_next()?;
            }
        } else {
            return lexer.peek_next();
        }
    }
}

impl<'t> Document<'t> {
    /// Parses a text of less than 4 GB. If that stops early, it also gives why and at which offset.
    pub fn parse(text: &'t str, max_depth: u32) -> (Self, Option<(Stop, usize)>) {
        let mut document = Self { text, tokens: Vec::new(), focus: 0 };
        let mut lexer = SliceLexer::new(text.as_bytes());
        let outcome = lexer.exactly_one(peek, |first, lexer| document.value(first, lexer, max_depth));
        let stop = outcome.err().map(|stop| (stop, document.offset(&lexer) as usize));
        (document, stop)
    }

    #[inline]
    fn offset(&self, lexer: &SliceLexer) -> u32 {
        (self.text.len() - lexer.as_slice().len()) as u32
    }

    #[inline]
    fn value(&mut self, first: u8, lexer: &mut SliceLexer, levels: u32) -> Result<(), Stop> {
        let index = self.tokens.len();
        self.tokens.try_reserve(1).map_err(|_| Stop::OutOfMemory)?;
        self.tokens.push(Token { start: self.offset(lexer), end: 0, next: u32::MAX });
        self.focus = index as u32;
        match first {
            b'"' => lexer.discarded().str_fold((), |_, ()| Ok(()), |lexer, ()| escaped_unit(lexer).map(drop))?,
            b'-' | b'0'..=b'9' => _ = lexer.num_ignore().validate()?,
            b'[' | b'{' => self.children(first == b'{', lexer, levels.checked_sub(1).ok_or(Stop::TooDeep)?)?,
            _ => {
                let mut word = SliceLexer::new(lexer.as_slice());
                word.null_or_bool().ok_or(Expect::Value)?;
                *lexer = word;
            }
        }
        (self.tokens[index].end, self.tokens[index].next) = (self.offset(lexer), self.tokens.len() as u32);
        self.focus = index as u32;
        Ok(())
    }

    #[inline(never)]
    fn children(&mut self, is_object: bool, lexer: &mut SliceLexer, levels: u32) -> Result<(), Stop> {
        let (own, closing) = (self.focus, if is_object { b'}' } else { b']' });
        lexer.discarded().seq(closing, peek, |mut first, lexer| {
            self.focus = own;
            if first == closing {
                // The last child had a comma after it.
                return Ok(());
            }
            if is_object {
                self.value(Some(first).filter(|&first| first == b'"').ok_or(Expect::String)?, lexer, 0)?;
                lexer.expect(peek, b':').ok_or(Expect::Colon)?;
                first = peek(lexer).ok_or(Expect::Value)?;
            }
            self.value(first, lexer, levels)
        })
    }

    /// The whole value, of a text that was parsed to its end.
    pub fn root(&self) -> Node<'_> {
        Node { document: self, index: 0 }
    }

    /// The way to the token that parsing stopped at.
    pub fn last_path(&self) -> String {
        self.path(self.focus)
    }

    /// The way to a token, such as `$.entities[2].name`.
    pub fn path(&self, index: u32) -> String {
        let (mut path, mut outer) = (String::from("$"), self.root());
        while outer.index < index {
            let is_within = |child: &Node| index < child.token().next;
            let Some((position, child)) = outer.children().enumerate().find(|(_, child)| is_within(child)) else {
                break;
            };
            let key = Node { index: child.index - position as u32 % 2, ..child };
            match outer.is_object().then(|| str_of(key.raw())) {
                None => path += &format!("[{position}]"),
                Some(Some(key)) if key.chars().all(|char| char.is_alphanumeric() || char == '_') => {
                    path += &format!(".{}", excerpt(&key));
                }
                Some(Some(key)) => path += &format!("[\"{}\"]", excerpt(&key)),
                Some(None) => {}
            }
            outer = child;
        }
        path
    }
}

/// A key or a value of a document.
#[derive(Clone, Copy)]
pub(super) struct Node<'d> {
    document: &'d Document<'d>,
    pub index: u32,
}

impl<'d> Node<'d> {
    #[inline]
    fn token(self) -> Token {
        self.document.tokens[self.index as usize]
    }

    #[inline]
    pub fn offset(self) -> usize {
        self.token().start as usize
    }

    /// Its text, which is empty if parsing stopped within it.
    #[inline]
    pub fn raw(self) -> &'d str {
        self.document.text.get(self.offset()..self.token().end as usize).unwrap_or_default()
    }

    #[inline]
    fn first(self) -> u8 {
        self.document.text.as_bytes()[self.offset()]
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.first() == b'n'
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.first() == b'{'
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.first() == b'['
    }

    #[inline]
    pub fn is_string(self) -> bool {
        self.first() == b'"'
    }

    /// The content of a string.
    #[inline]
    pub fn name(self) -> Checked<Cow<'d, str>> {
        str_of(self.raw()).ok_or_else(|| self.mismatch("a string"))
    }

    /// Its elements, or its keys and values in turn.
    #[inline]
    fn children(self) -> impl Iterator<Item = Self> + Clone {
        let (mut next, end) = (self.index + 1, self.token().next.min(self.document.tokens.len() as u32));
        std::iter::from_fn(move || {
            let child = (next < end).then_some(Self { index: next, ..self })?;
            next = child.token().next;
            Some(child)
        })
    }

    /// The elements of an array that stands for `what`.
    #[inline]
    pub fn elements(self, what: &str) -> Checked<impl Iterator<Item = Self> + Clone + use<'d>> {
        if self.is_array() { Ok(self.children()) } else { Err(self.not_a("an array", what)) }
    }

    /// The keys and values of an object that stands for `what`.
    #[inline]
    pub fn members(self, what: &str) -> Checked<impl Iterator<Item = (Self, Self)> + Clone + use<'d>> {
        let mut children = if self.is_object() { self.children() } else { Err(self.not_a("an object", what))? };
        Ok(std::iter::from_fn(move || children.next().zip(children.next())))
    }

    /// The value of the member whose key is written so, quotes included.
    pub fn member(self, key: &str) -> Option<Self> {
        let mut members = self.is_object().then(|| self.members("").ok())??;
        members.find(|(other, _)| other.raw() == key).map(|(_, value)| value)
    }
}
