#pragma once

namespace owlpost::rdf {

// Serves the requests of rdfxml_channel.h on standard input, one at a time, with Raptor. It exits
// after the first error, or when the socket closes. It runs before main(), so it relies on no
// static object.
[[noreturn]] void RunRdfXmlWorker();

}  // namespace owlpost::rdf
