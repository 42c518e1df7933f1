//! Who may ask what. Any web page can make a browser send requests to this machine, so loopback alone protects nothing.

use std::net::{Ipv4Addr, Ipv6Addr};

use hyper::StatusCode;
use hyper::header::{self, HeaderMap, HeaderName};
use hyper::http::request::Parts;
use subtle::ConstantTimeEq;

use super::reply::Refusal;

/// The most bytes of a request's line and headers.
pub(super) const MAX_HEAD: usize = 16 << 10;

pub(super) struct Guards {
    pub port: u16,
    pub allow_writes: bool,
    pub token: Option<String>,
}

/// A header's text, if the request has it exactly once.
fn single(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

fn forbidden(message: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::FORBIDDEN, message)
}

impl Guards {
    /// What every request must pass.
    pub fn check_caller(&self, request: &Parts) -> Result<(), Refusal> {
        // hyper stops buffering at the limit, but takes a longer head that it happens to get in one read.
        let line = request.uri.path_and_query().map_or(0, |target| target.as_str().len());
        let fields = request.headers.iter().map(|(name, value)| name.as_str().len() + value.len() + ": \r\n".len());
        if line + fields.sum::<usize>() > MAX_HEAD {
            let message = "The request's headers are larger than 16 KB. Clear this host's cookies.";
            return Err(Refusal::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, message));
        }
        let agrees = |host: &str| request.uri.authority().is_none_or(|authority| authority == host);
        let host = single(&request.headers, header::HOST).filter(|host| self.is_own(host) && agrees(host));
        let host = host.ok_or_else(|| {
            forbidden(format!("Host must be localhost or an IP address, with the port {}. Open that.", self.port))
        })?;
        let own_origin = format!("http://{host}");
        let mut origins = request.headers.get_all(header::ORIGIN).iter();
        if origins.any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes())) {
            return Err(forbidden("A page of another origin sent this request. Use the explorer's own page."));
        }
        Ok(())
    }

    /// Whoever owns a domain can point it at this machine, so no name but `localhost` will do.
    fn is_own(&self, host: &str) -> bool {
        let Some(name) = host.strip_suffix(&format!(":{}", self.port)).or((self.port == 80).then_some(host)) else {
            return false;
        };
        let bracketed = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<Ipv4Addr>().is_ok()
            || bracketed.is_some_and(|address| address.parse::<Ipv6Addr>().is_ok())
    }

    /// What a request for the world's data must pass.
    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Some(token) = &self.token else { return Ok(()) };
        let credentials = single(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let given = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer")).unwrap_or_default().1;
        if given.trim_start().as_bytes().ct_eq(token.as_bytes()).into() {
            return Ok(());
        }
        let message = "The token is missing or wrong. Send it as \"Authorization: Bearer <token>\".";
        Err(Refusal::new(StatusCode::UNAUTHORIZED, message).with(header::WWW_AUTHENTICATE, "Bearer"))
    }

    /// What a request that changes the world must pass. No form can send JSON's media type.
    pub fn check_write(&self, headers: &HeaderMap, has_body: bool) -> Result<(), Refusal> {
        if !self.allow_writes {
            return Err(forbidden("This explorer is read-only. Start it with AllowWrites."));
        }
        let media_type = single(headers, header::CONTENT_TYPE).and_then(|value| value.split(';').next());
        if has_body && !media_type.is_some_and(|given| given.trim().eq_ignore_ascii_case("application/json")) {
            let message = "The body must be JSON. Send it with \"Content-Type: application/json\".";
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        Ok(())
    }
}
