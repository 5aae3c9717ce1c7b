// Hands control back to the LMS: with the chosen assignment, or once we are registered.
document.querySelector("form[data-onward]")?.submit();
if (document.querySelector("[data-registered]")) {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
