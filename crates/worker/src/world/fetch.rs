//! The client's transport, on gloo-net.

use gloo_net::http::{Request, RequestBuilder, Response};
use js_sys::{Object, Promise, Reflect, Uint8Array};
use reflexion_browser::{Abort, site};
use reflexion_core::connection::{HttpRequest, Preset};
use reflexion_engine::openai::{Body, HttpResponse, NetworkError, Transport};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Navigator, PermissionState, PermissionStatus, ReadableStreamDefaultReader,
    ReferrerPolicy, RequestCredentials, RequestMode, RequestRedirect,
};

use crate::calls::scope;

#[wasm_bindgen]
extern "C" {
    /// The model in the page, in `public/model/`.
    type Server;
    /// What a server would answer to a chat request, or without one to a request for its models.
    #[wasm_bindgen(method)]
    fn respond(this: &Server, body: Option<&str>, stop: &AbortSignal) -> Promise;
}

pub struct Fetch;

pub struct Stream {
    reader: Option<ReadableStreamDefaultReader>,
    _abort: Abort,
}

fn guarded(builder: RequestBuilder) -> Result<(RequestBuilder, Abort), NetworkError> {
    let abort = Abort::new().ok_or(NetworkError)?;
    let builder = builder
        .abort_signal(Some(&abort.signal()))
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer);
    Ok((builder, abort))
}

async fn ask_server(request: &HttpRequest) -> Result<(Response, Abort), NetworkError> {
    let method = if request.body.is_some() { Request::post } else { Request::get };
    let (builder, abort) = guarded(method(&request.url))?;
    // A redirect could carry a key to another endpoint.
    let builder = builder.redirect(RequestRedirect::Error);
    let builder = request.headers.iter().fold(builder, |b, (name, value)| b.header(name, value));
    let built = match &request.body {
        Some(body) => builder.body(body),
        None => builder.build(),
    };
    let response = built.map_err(|_| NetworkError)?.send().await.map_err(|_| NetworkError)?;
    Ok((response, abort))
}

async fn ask_page(request: &HttpRequest) -> Result<(Response, Abort), NetworkError> {
    let abort = Abort::new().ok_or(NetworkError)?;
    let server: Server = site::script("model/server.js").await.ok_or(NetworkError)?;
    let response = JsFuture::from(server.respond(request.body.as_deref(), &abort.signal())).await;
    Ok((response.map_err(|_| NetworkError)?.unchecked_into::<web_sys::Response>().into(), abort))
}

impl Transport for Fetch {
    type Body = Stream;

    async fn send(&self, request: &HttpRequest) -> Result<HttpResponse<Stream>, NetworkError> {
        let (response, abort) = if request.url.starts_with(Preset::InPage.base_url()) {
            ask_page(request).await?
        } else {
            ask_server(request).await?
        };
        let reader = response.body().map(|body| body.get_reader().unchecked_into());
        Ok(HttpResponse {
            status: response.status(),
            retry_after: response.headers().get("retry-after"),
            retry_after_ms: response.headers().get("retry-after-ms"),
            body: Stream { reader, _abort: abort },
        })
    }

    async fn answers(&self, url: &str) -> bool {
        let Ok((builder, _abort)) = guarded(Request::get(url)) else { return false };
        builder.mode(RequestMode::NoCors).send().await.is_ok()
    }

    async fn local_network_denied(&self) -> bool {
        for name in ["loopback-network", "local-network", "local-network-access"] {
            if permission(name).await == Some(PermissionState::Denied) {
                return true;
            }
        }
        false
    }

    fn page_origin(&self) -> String {
        scope().location().origin()
    }

    fn random(&self) -> f64 {
        js_sys::Math::random()
    }

    fn date(&self) -> f64 {
        js_sys::Date::now()
    }
}

/// `None` where the browser does not know the name.
async fn permission(name: &str) -> Option<PermissionState> {
    let query = Object::new();
    Reflect::set(&query, &"name".into(), &name.into()).ok()?;
    // web-sys lists `permissions` only on a window's navigator, but a worker's has it too.
    let status =
        scope().navigator().unchecked_into::<Navigator>().permissions().ok()?.query(&query).ok()?;
    Some(JsFuture::from(status).await.ok()?.unchecked_into::<PermissionStatus>().state())
}

impl Body for Stream {
    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, NetworkError> {
        let Some(reader) = &self.reader else { return Ok(None) };
        let read = JsFuture::from(reader.read()).await.map_err(|_| NetworkError)?;
        let bytes = Reflect::get(&read, &"value".into()).map_err(|_| NetworkError)?;
        Ok(bytes.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec))
    }
}
