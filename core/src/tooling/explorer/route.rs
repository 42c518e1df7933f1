//! What a request asks for. All that can be checked without the world is checked here, on the network thread.

use std::collections::BTreeMap;
use std::str::FromStr;

use hyper::http::request::Parts;
use hyper::{Method, StatusCode, header};

use super::pause::Playback;
use super::reply::Refusal;
use super::search::Search;
use crate::tooling::json;

const DEFAULT_LIMIT: usize = 200;
const MAX_LIMIT: usize = 1000;
const MAX_TERMS: usize = 32;

pub(super) enum Route {
    Read(Read),
    Search(Search),
    Scene,
    Change(Change),
    Playback(Playback),
}

pub(super) enum Read {
    Schema,
    Stats,
    Entity(Handle, Page),
    /// Perhaps with a child whose position is wanted.
    Children(Handle, Page, Option<Handle>),
    Systems(Page),
    Resources(Page),
    Archetypes(Page),
}

pub(super) enum Change {
    Spawn { name: Option<String>, parent: Option<Handle> },
    Despawn(Handle),
    Set(ComponentPath, NewValue),
    Remove(ComponentPath),
    SetResource(u32, NewValue),
    EnableSystem(u32, bool),
}

/// The JSON of a write.
pub(super) enum NewValue {
    /// A whole value, whose entities must be alive and whose enums must have names.
    Typed(String),
    /// A whole value as the explorer has shown it, whatever it holds.
    Verbatim(String),
    /// New values for some of its parts.
    Edits(String),
}

/// An entity as a client names it: `index`, or `index:generation`. As in all texts, indices count from 1.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub index: u32,
    pub generation: Option<u16>,
}

/// One component of one entity.
pub(super) struct ComponentPath {
    pub entity: Handle,
    pub ty: u32,
    pub target: Option<Handle>,
}

/// With no part, it stands for the roots.
pub(super) struct Filter {
    pub name: Option<String>,
    pub with: Vec<u32>,
    pub archetype: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Page {
    offset: usize,
    limit: usize,
}

impl Page {
    pub fn contains(self, position: usize) -> bool {
        position.checked_sub(self.offset).is_some_and(|place| place < self.limit)
    }

    /// The page's items and the number of all, in one pass.
    pub fn cut<T>(self, items: impl Iterator<Item = T>) -> (Vec<T>, usize) {
        let (mut kept, mut total) = (Vec::new(), 0usize);
        items.for_each(|item| {
            if self.contains(total) {
                kept.push(item);
            }
            total += 1;
        });
        (kept, total)
    }
}

fn number<T: FromStr>(text: &str, what: &str) -> Result<T, Refusal> {
    text.parse().map_err(|_| Refusal::bad(format!("{what} is {text:?}. Give a whole number that is in range.")))
}

fn handle(text: &str, generation: Option<&str>) -> Result<Handle, Refusal> {
    let (index, generation) = text.split_once(':').map_or((text, generation), |(index, own)| (index, Some(own)));
    let generation = generation.map(|text| number(text, "The generation")).transpose()?;
    Ok(Handle { index: number(index, "The entity's index")?, generation })
}

/// Refuses a method that is not in the list.
pub(super) fn allow(method: &Method, allowed: &'static str) -> Result<(), Refusal> {
    if allowed.split(", ").any(|name| name == method) {
        return Ok(());
    }
    let message = format!("This route does not take {method}. Use one of {allowed}.");
    Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message).with(header::ALLOW, allowed))
}

struct Query(BTreeMap<String, String>);

impl Query {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn page(&self) -> Result<Page, Refusal> {
        let offset = self.get("offset").map_or(Ok(0), |text| number(text, "offset"))?;
        match self.get("limit").map_or(Ok(DEFAULT_LIMIT), |text| number(text, "limit"))? {
            limit @ ..=MAX_LIMIT => Ok(Page { offset, limit }),
            _ => Err(Refusal::bad("limit is above 1,000. Fetch the list in pages, with offset.")),
        }
    }

    fn filter(&self) -> Result<Filter, Refusal> {
        let ids = self.get("with").into_iter().flat_map(|ids| ids.split(','));
        let with = ids.map(|id| number(id.trim(), "An id in with")).collect::<Result<Vec<_>, _>>()?;
        if with.len() > MAX_TERMS {
            return Err(Refusal::bad(format!("with lists more than {MAX_TERMS} components. List fewer.")));
        }
        let archetype = self.get("archetype").map(|id| number(id, "archetype")).transpose()?;
        Ok(Filter { name: self.get("name").map(str::to_owned), with, archetype })
    }

    fn handle(&self, name: &str) -> Result<Option<Handle>, Refusal> {
        self.get(name).map(|text| handle(text, None)).transpose()
    }
}

/// The members of a body.
struct Members(BTreeMap<String, json::Member>);

impl Members {
    fn parse(body: &[u8], known: &[&str]) -> Result<Self, Refusal> {
        let members = json::members_of(if body.is_empty() { b"{}" } else { body })
            .map_err(|error| Refusal::bad(format!("The body is no JSON object. {error}")))?;
        match members.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(Refusal::bad(format!("The body has a member {name:?}. Send {}.", known.join(" or ")))),
            None => Ok(Self(members)),
        }
    }

    fn only(body: &[u8], name: &str) -> Result<String, Refusal> {
        let value = Self::parse(body, &[name])?.0.remove(name).map(|member| member.json);
        value.ok_or_else(|| Refusal::bad(format!("The body has no {name}. Send {{\"{name}\": ...}}.")))
    }

    fn flag(body: &[u8], name: &str) -> Result<bool, Refusal> {
        Self::only(body, name)?.parse().map_err(|_| Refusal::bad(format!("{name} is no boolean. Send true or false.")))
    }

    fn given(&self, name: &str) -> Option<&json::Member> {
        self.0.get(name).filter(|member| member.json != "null")
    }
}

fn spawn(body: &[u8]) -> Result<Change, Refusal> {
    let members = Members::parse(body, &["name", "parent"])?;
    let name = members.given("name").map(|name| name.text.clone().ok_or(())).transpose();
    let name = name.map_err(|()| Refusal::bad("name is no string of whole characters. Send one, or leave it out."))?;
    let parent = members.given("parent").map(|parent| handle(parent.json.trim_matches('"'), None)).transpose()?;
    Ok(Change::Spawn { name, parent })
}

/// `started` tells this run of the program from others, in which the same numbers mean other things.
pub(super) fn parse(request: &Parts, body: &[u8], started: u64) -> Result<Route, Refusal> {
    let (method, path) = (&request.method, request.uri.path());
    let query =
        Query(form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes()).into_owned().collect());
    if query.get("started").is_some_and(|given| given.parse() != Ok(started)) {
        let message = "The program has been restarted, and ids now mean other things. Load the page again.";
        return Err(Refusal::new(StatusCode::PRECONDITION_FAILED, message));
    }
    let entity = |index| handle(index, query.get("generation"));
    let value = || match *method {
        Method::PATCH => Members::only(body, "edits").map(NewValue::Edits),
        _ if query.get("verbatim") == Some("true") => Members::only(body, "value").map(NewValue::Verbatim),
        _ => Members::only(body, "value").map(NewValue::Typed),
    };
    let read = |allowed, read: &dyn Fn() -> Result<Read, Refusal>| {
        allow(method, allowed).and_then(|()| read()).map(Route::Read)
    };
    let get = |make: &dyn Fn() -> Result<Read, Refusal>| read("GET, HEAD", make);
    let change = match (method, &*path.split('/').skip(1).collect::<Vec<_>>()) {
        (&Method::POST, ["entities"]) => spawn(body)?,
        (&Method::DELETE, ["entities", index]) => Change::Despawn(entity(index)?),
        (_, ["entities", index, "components", id]) => {
            allow(method, "PUT, PATCH, DELETE")?;
            let target = query.handle("target")?;
            let path = ComponentPath { entity: entity(index)?, ty: number(id, "The component's id")?, target };
            if method == Method::DELETE { Change::Remove(path) } else { Change::Set(path, value()?) }
        }
        (_, ["resources", id]) => {
            allow(method, "PUT, PATCH")?;
            Change::SetResource(number(id, "The resource's id")?, value()?)
        }
        (_, ["systems", id]) => {
            allow(method, "PUT")?;
            Change::EnableSystem(number(id, "The system's id")?, Members::flag(body, "enabled")?)
        }
        (_, ["playback"]) => {
            allow(method, "PUT")?;
            return Ok(Route::Playback(if Members::flag(body, "paused")? {
                Playback::Pause
            } else {
                Playback::Resume
            }));
        }
        (_, ["playback", "step"]) => return allow(method, "POST").map(|()| Route::Playback(Playback::Step)),
        (_, ["entities"]) => {
            allow(method, "GET, HEAD, POST")?;
            return Ok(Route::Search(Search::new(query.filter()?, query.page()?, query.handle("locate")?)));
        }
        (_, ["entities", index]) => {
            return read("GET, HEAD, DELETE", &|| Ok(Read::Entity(entity(index)?, query.page()?)));
        }
        (_, ["entities", index, "children"]) => {
            return get(&|| Ok(Read::Children(entity(index)?, query.page()?, query.handle("locate")?)));
        }
        (_, ["systems"]) => return get(&|| query.page().map(Read::Systems)),
        (_, ["resources"]) => return get(&|| query.page().map(Read::Resources)),
        (_, ["archetypes"]) => return get(&|| query.page().map(Read::Archetypes)),
        (_, ["schema"]) => return get(&|| Ok(Read::Schema)),
        (_, ["stats"]) => return get(&|| Ok(Read::Stats)),
        (_, ["scene"]) => return allow(method, "GET, HEAD").map(|()| Route::Scene),
        _ => return Err(Refusal::missing(format!("There is no route {path}. The page is at /."))),
    };
    Ok(Route::Change(change))
}
