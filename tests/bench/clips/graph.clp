; The ontology of the `graph` workload, as specialised rules.

(deftemplate type (slot s) (slot o))
(deftemplate subClassOf (slot s) (slot o))
(deftemplate subPropertyOf (slot s) (slot o))
(deftemplate score (slot s) (slot o))
(deftemplate link (slot p) (slot s) (slot o))

(defrule subclass (subClassOf (s ?c) (o ?d)) (type (s ?x) (o ?c)) => (assert (type (s ?x) (o ?d))))
(defrule subproperty (subPropertyOf (s ?p) (o ?q)) (link (p ?p) (s ?x) (o ?y))
  => (assert (link (p ?q) (s ?x) (o ?y))))
(defrule symmetric (link (p p0) (s ?x) (o ?y)) => (assert (link (p p0) (s ?y) (o ?x))))
(defrule transitive (link (p p1) (s ?x) (o ?y)) (link (p p1) (s ?y) (o ?z))
  => (assert (link (p p1) (s ?x) (o ?z))))
(defrule inverse (link (p p2) (s ?x) (o ?y)) => (assert (link (p p3) (s ?y) (o ?x))))
(defrule inverse-back (link (p p3) (s ?x) (o ?y)) => (assert (link (p p2) (s ?y) (o ?x))))
