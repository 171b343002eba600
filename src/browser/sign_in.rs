//! Signing in with OpenRouter.
