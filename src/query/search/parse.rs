//! Text to [`Request`]. The parts of Grew's language that are left out are refused by name.

use std::borrow::Cow;
use std::str::FromStr;

use winnow::ascii::hex_uint;
use winnow::combinator::{alt, delimited, opt, peek, preceded, repeat, separated};
use winnow::error::ParserError;
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_till, take_while};

use super::{Clauses, Condition, Expression, Filter, Label, Relation, Request, Test, Value};
use crate::Error;

/// The longest request, in bytes.
pub const MAX_REQUEST_BYTES: usize = 65_536;
/// The most nodes in one `pattern`, `with` or `without`.
pub const MAX_NODES: usize = 32;
const MAX_PARTS: usize = 256;
const MAX_EXPRESSIONS: usize = 16;

/// Where parsing stopped, as the number of bytes left. Without a cause, another branch may be tried.
#[derive(Debug)]
struct Fault {
    left: usize,
    cause: Option<Cow<'static, str>>,
}

impl ParserError<Input<'_>> for Fault {
    type Inner = Self;

    fn from_input(input: &Input<'_>) -> Self {
        Self { left: input.len(), cause: None }
    }

    fn is_backtrack(&self) -> bool {
        self.cause.is_none()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// How much of the limits a request has used.
#[derive(Debug, Default)]
struct Size {
    parts: usize,
    expressions: usize,
}

type Input<'a> = winnow::Stateful<&'a str, Size>;
type Parsed<T> = Result<T, Fault>;

impl FromStr for Request {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_REQUEST_BYTES {
            return Err(Error::Limit { what: "bytes in a request", limit: MAX_REQUEST_BYTES as u64 });
        }
        request(&mut Input { input: text, state: Size::default() }).map_err(|fault| located(text, fault))
    }
}

fn located(text: &str, fault: Fault) -> Error {
    const CONTEXT: usize = 70;
    let (before, after) = text.split_at(text.len() - fault.left);
    let start: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
    let printable = |character: char| if character.is_control() { ' ' } else { character };
    let shown: String = start[start.len().saturating_sub(CONTEXT)..].iter().copied().map(printable).collect();
    let end: String = after.lines().next().unwrap_or_default().chars().take(CONTEXT).map(printable).collect();
    Error::Request {
        line: before.matches('\n').count() + 1,
        column: start.len() + 1,
        cause: fault.cause.unwrap_or("this cannot be read".into()).into_owned(),
        excerpt: format!("  {shown}{end}\n  {}^", " ".repeat(console::measure_text_width(&shown))),
    }
}

fn fault<T>(left: usize, cause: impl Into<Cow<'static, str>>) -> Parsed<T> {
    Err(Fault { left, cause: Some(cause.into()) })
}

fn unsupported<T>(left: usize, construct: &str, remedy: &str) -> Parsed<T> {
    fault(
        left,
        format!("Grew's {construct} not supported{}{remedy}", if remedy.is_empty() { "" } else { ". " }),
    )
}

/// Skips spaces and `%` comments, and gives the place of what follows.
fn here(input: &mut Input<'_>) -> usize {
    input.input = input.input.trim_start();
    while let Some(comment) = input.input.strip_prefix('%') {
        input.input = comment.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    input.len()
}

fn token<'a, T>(mut parser: impl Parser<Input<'a>, T, Fault>) -> impl Parser<Input<'a>, T, Fault> {
    move |input: &mut Input<'a>| {
        here(input);
        parser.parse_next(input)
    }
}

/// Takes a token if it comes next.
fn next_is<'a, T>(input: &mut Input<'a>, parser: impl Parser<Input<'a>, T, Fault>) -> Parsed<bool> {
    Ok(opt(token(parser)).parse_next(input)?.is_some())
}

/// Makes the absence of something an error that says what was expected.
fn expect<'a, T>(input: &mut Input<'a>, what: &str, parser: impl Parser<Input<'a>, T, Fault>) -> Parsed<T> {
    let at = here(input);
    let found = opt(parser).parse_next(input)?;
    found.map_or_else(
        || fault(at, format!("expected {what}{}", if at == 0 { ", but the request ends" } else { "" })),
        Ok,
    )
}

fn count_part(input: &mut Input<'_>) -> Parsed<()> {
    input.state.parts += 1;
    if input.state.parts > MAX_PARTS {
        return fault(
            here(input),
            format!("more than {MAX_PARTS} items, clauses and tests, which is the limit"),
        );
    }
    Ok(())
}

fn identifier<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    take_while(1.., |character: char| character.is_alphanumeric() || character == '_').parse_next(input)
}

fn request(input: &mut Input<'_>) -> Parsed<Request> {
    const ITEM: &str = "`pattern`, `with` or `without`, as in: pattern { V[lemma=\"eat\"]; V -[obj]-> O }";
    let mut request = Request::default();
    loop {
        count_part(input)?;
        let at = here(input);
        match expect(input, ITEM, identifier)? {
            "pattern" => clauses(input, &mut request.pattern)?,
            keyword @ ("with" | "without") => {
                let mut filter = Filter { wanted: keyword == "with", clauses: Clauses::default() };
                clauses(input, &mut filter.clauses)?;
                request.filters.push(filter);
            }
            "global" => return unsupported(at, "`global` items are", ""),
            "rule" | "commands" | "package" | "strat" => {
                return unsupported(at, "rules and commands are", "");
            }
            _ => return fault(at, format!("expected {ITEM}")),
        }
        if here(input) == 0 {
            return Ok(request);
        }
    }
}

fn clauses(input: &mut Input<'_>, clauses: &mut Clauses) -> Parsed<()> {
    expect(input, "`{`", '{')?;
    while !next_is(input, '}')? {
        if next_is(input, ';')? {
            continue;
        }
        let start = here(input);
        clause(input, clauses)?;
        if clauses.nodes().len() > MAX_NODES {
            return fault(start, format!("more than {MAX_NODES} nodes in one item, which is the limit"));
        }
        let rest = input.input;
        let gap = rest.len() - here(input);
        if !rest[..gap].contains('\n') {
            expect(input, "`;` or `}`", peek(one_of([';', '}'])))?;
        }
    }
    Ok(())
}

fn node_name<'a>(input: &mut Input<'a>, what: &str) -> Parsed<&'a str> {
    let at = here(input);
    if next_is(input, '*')? {
        return unsupported(at, "wildcard node `*` is", "Name the node, in a `with` or `without` item");
    }
    let name = expect(input, what, identifier.verify(|name: &str| !name.starts_with(char::is_numeric)))?;
    if input.starts_with('$') {
        return unsupported(at, "non-injective nodes (`X$`) are", "Different names bind different words");
    }
    Ok(name)
}

fn clause(input: &mut Input<'_>, clauses: &mut Clauses) -> Parsed<()> {
    count_part(input)?;
    let start = here(input);
    let name = node_name(input, "a node's name or `}`")?;
    if next_is(input, '[')? {
        let tests = if next_is(input, peek(']'))? { Vec::new() } else { tests(input, node_test)? };
        expect(input, "`,`, `|` or `]`. A value with punctuation in it needs double quotes", ']')?;
        if next_is(input, peek('|'))? {
            return unsupported(input.len(), "disjunction of feature structures (`[..]|[..]`) is", "");
        }
        clauses.node(name, tests);
        return Ok(());
    }
    let at = here(input);
    let refusals = [
        (":", start, "named edges (`e: X -> Y`) are", "Leave the name out"),
        (".", start, "constraints on feature values (`X.lemma = ...`) are", "Test a node in its brackets"),
        ("(", start, "distance constraints (`length`, `delta`) are", "Order words with `<` and `<<`"),
        ("><", at, "crossing edges (`><`) are", ""),
        ("<>", at, "disjoint edges (`<>`) are", ""),
        (">", at, "`>` and `>>` are", "Swap the nodes, and write `<` or `<<`"),
    ];
    if let Some(&(_, at, construct, remedy)) = refusals.iter().find(|(sign, ..)| input.starts_with(sign)) {
        return unsupported(at, construct, remedy);
    }
    let relation = alt((
        "->>".value(Relation::Path),
        "->".value(Relation::Edge(Label::Any)),
        preceded("-[", label).map(Relation::Edge),
        "<<".value(Relation::Before),
        "<".value(Relation::Adjacent),
    ));
    let relation = expect(input, "`[`, `->`, `-[label]->`, `->>`, `<` or `<<`", relation)?;
    clauses.link(name, relation, node_name(input, "a node's name")?);
    Ok(())
}

fn label(input: &mut Input<'_>) -> Parsed<Label> {
    let label = if next_is(input, '^')? {
        Label::NoneOf(values(input)?)
    } else if next_is(input, peek(alt(('!'.void(), (identifier, token(alt(("=", "<>")))).void()))))? {
        Label::Parts(tests(input, label_test)?)
    } else {
        Label::OneOf(values(input)?)
    };
    expect(input, "`|` or `]->`", "]->")?;
    Ok(label)
}

fn tests(input: &mut Input<'_>, test: fn(&mut Input<'_>) -> Parsed<Test>) -> Parsed<Vec<Test>> {
    separated(1.., test, token(',')).parse_next(input)
}

fn node_test(input: &mut Input<'_>) -> Parsed<Test> {
    let at = here(input);
    let test = test(input)?;
    if matches!(test.feature.as_str(), "textform" | "wordform" | "__id__") {
        return unsupported(at, &format!("special feature `{}` is", test.feature), "");
    }
    Ok(test)
}

fn label_test(input: &mut Input<'_>) -> Parsed<Test> {
    let at = here(input);
    let test = test(input)?;
    if !matches!(test.feature.as_str(), "1" | "2") {
        let remedy = "A label has the parts `1` and `2`, and only basic edges are stored";
        return unsupported(at, &format!("edge feature `{}` is", test.feature), remedy);
    }
    Ok(test)
}

fn test(input: &mut Input<'_>) -> Parsed<Test> {
    count_part(input)?;
    let absent = next_is(input, '!')?;
    let feature = expect(input, "a feature, such as lemma, upos or Number", identifier)?.to_owned();
    let condition = if absent {
        Condition::Absent
    } else if next_is(input, '=')? {
        if next_is(input, '*')? { Condition::Present } else { Condition::OneOf(values(input)?) }
    } else if next_is(input, "<>")? {
        Condition::NoneOf(values(input)?)
    } else {
        expect(input, "`=`, `<>`, `,` or `]`", peek(one_of([',', ']'])))?;
        Condition::Present
    };
    Ok(Test { feature, condition })
}

fn values(input: &mut Input<'_>) -> Parsed<Vec<Value>> {
    separated(1.., value, token('|')).parse_next(input)
}

fn value(input: &mut Input<'_>) -> Parsed<Value> {
    let at = here(input);
    if input.starts_with('/') {
        return unsupported(
            at,
            "PCRE-style expressions (`/.../`) are",
            "Write re\"...\", with (?i) for any case",
        );
    }
    let bare = take_while(1.., |character: char| character.is_alphanumeric() || "_:-@".contains(character));
    let value = alt((
        preceded("re\"", expression).map(Value::Regex),
        preceded('"', quoted).map(Value::Text),
        bare.map(|text: &str| Value::Text(text.to_owned())),
    ));
    let value = expect(input, "a value: a word, \"text\" in double quotes or re\"expression\"", value)?;
    if input.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
        let remedy = "If this is text, put it in double quotes";
        return unsupported(at, "references to a lexicon or another node (`name.field`) are", remedy);
    }
    Ok(value)
}

fn close_quote(input: &mut Input<'_>, opening: usize) -> Parsed<()> {
    let closed = opt('"').parse_next(input)?;
    closed.map_or_else(|| fault(opening, "this quote is not closed on its line"), |_| Ok(()))
}

fn unescaped<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    take_till(1.., ['"', '\\', '\n', '\r']).parse_next(input)
}

fn quoted(input: &mut Input<'_>) -> Parsed<String> {
    let opening = input.len() + 1;
    let mut text = String::new();
    loop {
        text.push_str(opt(unescaped).parse_next(input)?.unwrap_or_default());
        if opt('\\').parse_next(input)?.is_none() {
            return close_quote(input, opening).map(|()| text);
        }
        let code = delimited("u{", hex_uint, '}').verify_map(char::from_u32);
        match opt(alt((one_of(['"', '\\']), code))).parse_next(input)? {
            Some(character) => text.push(character),
            None => return fault(input.len() + 1, r#"the escapes in text are \", \\ and \u{HEX}"#),
        }
    }
}

fn expression(input: &mut Input<'_>) -> Parsed<Expression> {
    let start = input.len();
    input.state.expressions += 1;
    if input.state.expressions > MAX_EXPRESSIONS {
        return fault(start, format!("more than {MAX_EXPRESSIONS} regular expressions, which is the limit"));
    }
    let piece = alt((unescaped.void(), ('\\', none_of(['\n', '\r'])).void()));
    let source = repeat::<_, _, (), _, _>(0.., piece).take().parse_next(input)?;
    close_quote(input, start + 1)?;
    Expression::parse(source).or_else(|(offset, cause)| fault(start - offset, cause))
}
