; One rule for each template of the `building` workload, with the subscriptions as facts. Stored
; facts come first, so that their joins are made once, and numbers are tested in the action.

(deftemplate one-sensor (slot id) (slot sensor) (slot low))
(defrule one-sensor (one-sensor (id ?id) (sensor ?s) (low ?low))
  (madeBySensor (s ?o) (o ?s)) (hasSimpleResult (s ?o) (o ?v))
  => (if (> ?v ?low) then (notify ?id)))

(deftemplate in-range (slot id) (slot kind) (slot place) (slot low) (slot high))
(defrule in-range (in-range (id ?id) (kind ?kind) (place ?place) (low ?low) (high ?high))
  (locatedIn (s ?s) (o ?place)) (type (s ?s) (o ?kind))
  (madeBySensor (s ?o) (o ?s)) (type (s ?o) (o Observation)) (hasSimpleResult (s ?o) (o ?v))
  => (if (and (>= ?v ?low) (< ?v ?high)) then (notify ?id)))

(deftemplate above (slot id) (slot kind) (slot place) (slot low))
(defrule above (above (id ?id) (kind ?kind) (place ?place) (low ?low))
  (locatedIn (s ?s) (o ?place)) (type (s ?s) (o ?kind))
  (madeBySensor (s ?o) (o ?s)) (hasSimpleResult (s ?o) (o ?v))
  => (if (> ?v ?low) then (notify ?id)))

(deftemplate critical (slot id) (slot place) (slot low))
(defrule critical (type (s ?o) (o CriticalObservation)) (madeBySensor (s ?o) (o ?s))
  (hasSimpleResult (s ?o) (o ?v)) (locatedIn (s ?s) (o ?place))
  (critical (id ?id) (place ?place) (low ?low))
  => (if (> ?v ?low) then (notify ?id)))

(deftemplate faulty (slot id) (slot place))
(defrule faulty-in (type (s ?o) (o FaultyReading)) (battery (s ?o)) (madeObservation (s ?s) (o ?o))
  (locatedIn (s ?s) (o ?place)) (faulty (id ?id) (place ?place))
  => (notify ?id))

; The workload's regexes are plain words, perhaps anchored.
(deftemplate noted (slot id) (slot place) (slot word))
(defrule noted (noted (id ?id) (place ?place) (word ?word)) (locatedIn (s ?s) (o ?place))
  (madeBySensor (s ?o) (o ?s)) (hasSimpleResult (s ?o)) (note (s ?o) (o ?note))
  => (if (str-index ?word (str-cat "^" (lowcase ?note) "$")) then (notify ?id)))

(deftemplate low-battery (slot id) (slot place) (slot high))
(defrule low-battery (quality (s ?o) (o Fair|Bad)) (battery (s ?o) (o ?v)) (madeBySensor (s ?o) (o ?s))
  (locatedIn (s ?s) (o ?place)) (low-battery (id ?id) (place ?place) (high ?high))
  => (if (< ?v ?high) then (notify ?id)))
