//! One HTTP request and its response, under a limit on silence.

use std::cell::Cell;
use std::pin::pin;

use futures::future::{Either, select};

use super::complaint::Complaint;
use super::diagnosis::Fault;
use super::events::Decoder;
use super::reply::Assembler;
use super::{Body, MAX_PIECE_BYTES, Transport, waits};
use reflexion_core::Clock;
use reflexion_core::connection::HttpRequest;
use reflexion_core::record::{Progress, Reply, Request};

pub(super) struct Exchange<'a, T, C> {
    transport: &'a T,
    clock: &'a C,
    silence_seconds: u32,
    /// When the server was last heard from.
    heard: Cell<f64>,
}

impl<'a, T: Transport, C: Clock> Exchange<'a, T, C> {
    pub fn new(transport: &'a T, clock: &'a C, silence_seconds: u32) -> Self {
        // A browser's timer fires at once if it is set for weeks ahead.
        let silence_seconds = silence_seconds.clamp(1, 86_400);
        Self { transport, clock, silence_seconds, heard: Cell::new(clock.now()) }
    }

    /// The reply to `request`, which is sent as `http`, and whether Ollama made it.
    pub async fn chat(
        self,
        http: &HttpRequest,
        request: &Request,
        progress: &dyn Fn(Progress),
    ) -> Result<(Reply, bool), Fault> {
        let start = self.clock.now();
        let elapsed = || (self.clock.now() - start).round() as u32;
        let mut body = self.open(http).await?;
        let (mut decoder, mut assembler) = (Decoder::default(), Assembler::new(request, progress));
        let mut first_token_ms = None;
        let read = async {
            while !assembler.done
                && let Ok(Some(bytes)) = body.chunk().await
            {
                self.heard.set(self.clock.now());
                assembler.add(decoder.feed(&bytes))?;
                if first_token_ms.is_none() && assembler.has_begun() {
                    first_token_ms = Some(elapsed());
                }
            }
            Ok::<_, Fault>(())
        };
        let cut = match self.watch(read).await {
            Ok(read) => read.map(|()| Fault::Cut)?,
            Err(silent) => silent,
        };
        assembler.add(decoder.finish())?;
        let total_ms = elapsed();
        let first_token_ms = first_token_ms.unwrap_or(total_ms);
        let is_ollama = assembler.is_ollama;
        Ok((Reply { first_token_ms, total_ms, ..assembler.finish(cut)? }, is_ollama))
    }

    /// The whole body of a successful response.
    pub async fn text(self, request: &HttpRequest) -> Result<String, Fault> {
        let body = self.open(request).await?;
        self.read_all(body).await
    }

    pub async fn answers(self, url: &str) -> bool {
        self.watch(self.transport.answers(url)).await.unwrap_or(false)
    }

    async fn open(&self, request: &HttpRequest) -> Result<T::Body, Fault> {
        let response = self.watch(self.transport.send(request)).await?.or(Err(Fault::Opaque))?;
        self.heard.set(self.clock.now());
        if (200..300).contains(&response.status) {
            return Ok(response.body);
        }
        let body = match self.read_all(response.body).await {
            Err(Fault::Overflow) => return Err(Fault::Overflow),
            // Half a body could end in half the key. The status is enough.
            body => body.unwrap_or_default(),
        };
        let mut complaint = Complaint::of_text(response.status, &body);
        let (milliseconds, seconds) = (response.retry_after_ms, response.retry_after);
        let header = waits::from_headers(milliseconds.as_deref(), seconds.as_deref());
        complaint.wait_ms = header.or(complaint.wait_ms);
        Err(Fault::Said(complaint.into()))
    }

    async fn read_all(&self, mut body: T::Body) -> Result<String, Fault> {
        let read = async {
            let mut all = Vec::new();
            while let Some(bytes) = body.chunk().await.or(Err(Fault::Opaque))? {
                self.heard.set(self.clock.now());
                all.extend(bytes);
                if all.len() > MAX_PIECE_BYTES {
                    return Err(Fault::Overflow);
                }
            }
            Ok(String::from_utf8_lossy(&all).into_owned())
        };
        self.watch(read).await?
    }

    /// Runs `work` until it ends or the server has been silent for too long. Bytes only move
    /// `heard`; the one timer looks at that when it fires, so a fast stream sets no more timers.
    async fn watch<R>(&self, work: impl Future<Output = R>) -> Result<R, Fault> {
        let silence = async {
            loop {
                let heard = self.heard.get();
                let left = heard + f64::from(self.silence_seconds) * 1000.0 - self.clock.now();
                self.clock.sleep(left.ceil() as u32).await;
                if self.heard.get() == heard {
                    break;
                }
            }
        };
        match select(pin!(work), pin!(silence)).await {
            Either::Left((result, _)) => Ok(result),
            Either::Right(_) => Err(Fault::Silent(self.silence_seconds)),
        }
    }
}
