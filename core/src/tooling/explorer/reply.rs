//! Answers, refusals, and the headers that every response has.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Response, StatusCode};

use super::pending::Place;
use super::writer::{Json, Writer};

/// Lets the page load only its own files, and makes the browser refuse every string that it would parse as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(super) type Answer = Result<Reply, Refusal>;

#[derive(Default)]
pub(super) struct Reply(Response<Writer>);

impl Reply {
    pub fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        let body = Writer { bytes: body.into(), gaps: Vec::new() };
        Self(Response::new(body)).with(header::CONTENT_TYPE, HeaderValue::from_static(media_type))
    }

    pub fn json(body: Vec<u8>) -> Self {
        Self::new("application/json; charset=utf-8", body)
    }

    pub fn of(value: impl Json) -> Self {
        let mut reply = Self::json(Vec::new());
        value.write(reply.0.body_mut());
        reply
    }

    pub fn empty() -> Self {
        Self::default().status(StatusCode::NO_CONTENT)
    }

    /// The values that it still lacks.
    pub fn gaps(&self) -> Vec<Place> {
        self.0.body().gaps.iter().map(|&(_, place)| place).collect()
    }

    /// Has `write` put one of `values` into each gap.
    pub fn filled<T>(self, values: Vec<T>, mut write: impl FnMut(&mut Writer, Place, T)) -> Self {
        Self(self.0.map(|Writer { bytes, gaps }| {
            let (mut whole, mut copied) = (Writer::default(), 0);
            for ((at, place), value) in gaps.into_iter().zip(values) {
                whole.bytes.extend(&bytes[std::mem::replace(&mut copied, at)..at]);
                write(&mut whole, place, value);
            }
            whole.bytes.extend(&bytes[copied..]);
            whole
        }))
    }

    pub fn status(mut self, status: StatusCode) -> Self {
        *self.0.status_mut() = status;
        self
    }

    /// Says how long the list is that this is a page of.
    pub fn out_of(self, total: usize) -> Self {
        self.with(HeaderName::from_static("x-total-count"), total.into())
    }

    /// Says where in the whole list the entity is that the client is looking for, if it is in it.
    pub fn locating(self, position: Option<usize>) -> Self {
        position.into_iter().fold(self, |reply, at| reply.with(HeaderName::from_static("x-position"), at.into()))
    }

    /// Says that the server runs, and how many requests wait for the world.
    pub fn health(waiting: usize) -> Self {
        Self::new("text/plain; charset=utf-8", "OK").with(HeaderName::from_static("x-waiting"), waiting.into())
    }

    pub fn in_frame(self, frame: u64) -> Self {
        self.with(HeaderName::from_static("x-world-frame"), frame.into())
    }

    fn with(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.0.headers_mut().insert(name, value);
        self
    }

    pub fn into_response(self) -> Response<Full<Bytes>> {
        let fixed = [
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-store"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        ];
        let reply =
            fixed.into_iter().fold(self, |reply, (name, value)| reply.with(name, HeaderValue::from_static(value)));
        reply.0.map(|body| Full::new(body.bytes.into()))
    }
}

/// Why a request is not carried out. Only the body repeats what the client or the world said.
pub(super) struct Refusal {
    status: StatusCode,
    message: String,
    header: Option<(HeaderName, &'static str)>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), header: None }
    }

    pub fn bad(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn missing(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub fn with(self, name: HeaderName, value: &'static str) -> Self {
        Self { header: Some((name, value)), ..self }
    }

    /// The request named something that the path does not, so its absence is the request's mistake.
    pub fn in_argument(self) -> Self {
        if self.status == StatusCode::NOT_FOUND { Self::bad(self.message) } else { self }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let body = super::writer::object(|error| _ = error.member("error", refusal.message.as_str()));
        let reply = Self::of(body).status(refusal.status);
        refusal.header.into_iter().fold(reply, |reply, (name, value)| reply.with(name, HeaderValue::from_static(value)))
    }
}
